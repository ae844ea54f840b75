// The input of a kernel that reads vectors. It has two bindings: the bulk holds whole tiles as vectors of
// four, and the rest holds the remaining elements as scalars.
const THREADS = {{ threads }}u;
// Rarely taken paths loop to `parameters.items`, which equals ITEMS but is not a constant. If the
// compiler unrolled those loops, the whole kernel would need more registers.
const ITEMS = {{ items }}u;
const TILE = THREADS * ITEMS;

{% for name in arrays %}
@group(0) @binding({{ loop.index * 4 + 1 }}) var<storage, {{ access }}> {{ name }}_bulk: array<vec4<T>>;
@group(0) @binding({{ loop.index * 4 + 2 }}) var<storage, {{ access }}> {{ name }}_rest: array<T>;

fn {{ name }}_vector(vector: u32) -> vec4<T> {
  if vector < parameters.input_tiles * TILE { return {{ name }}_bulk[vector]; }
  let first = (vector - parameters.input_tiles * TILE) * 4u + parameters.{{ name }}_skip;
  let at = min(first + vec4(0u, 1u, 2u, 3u), vec4(arrayLength(&{{ name }}_rest) - 1u));
  return vec4({{ name }}_rest[at.x], {{ name }}_rest[at.y], {{ name }}_rest[at.z], {{ name }}_rest[at.w]);
}

{% endfor %}
// How many tiles lie in the bulk and are wholly in use.
fn whole_tiles() -> u32 {
  return min(parameters.input_tiles, parameters.count / (TILE * 4u));
}

fn load_whole(vector: u32) -> vec4<T> {
  return input_bulk[vector]{% if length(arrays) > 1 %} * factors_bulk[vector]{% endif %};
}

// Loads any vector. Elements past the count are the identity.
fn load(vector: u32) -> vec4<T> {
  let v = input_vector(vector){% if length(arrays) > 1 %} * factors_vector(vector){% endif %};
  return select(vec4(identity()), v, vector * 4u + vec4(0u, 1u, 2u, 3u) < vec4(parameters.count));
}

fn combine_vector(v: vec4<T>) -> T {
  return combine(combine(v.x, v.y), combine(v.z, v.w));
}

// Combines one thread's part of a tile, where each thread takes a run of neighbouring vectors.
fn combine_run(tile: u32, lane: u32) -> T {
  var sum = identity();
  for (var i = 0u; i < parameters.items; i++) {
    sum = combine(sum, combine_vector(load(tile * TILE + lane * ITEMS + i)));
  }
  return sum;
}
