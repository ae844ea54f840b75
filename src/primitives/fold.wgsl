// What scan and reduce share: the operator, and the input. The input has two bindings: the bulk
// holds whole tiles as vectors of four, and the rest holds the remaining elements as scalars.
alias T = {{ type }};

@group(0) @binding(1) var<storage, read> input_bulk: array<vec4<T>>;
@group(0) @binding(2) var<storage, read> input_rest: array<T>;

const THREADS = {{ threads }}u;
// Rarely taken paths loop to `parameters.items`, which equals ITEMS but is not a constant. If the
// compiler unrolled those loops, the whole kernel would need more registers.
const ITEMS = {{ items }}u;
const TILE = THREADS * ITEMS;

{{ declarations }}

fn combine(a: T, b: T) -> T {
  return {{ combine }};
}

fn identity() -> T {
  return {{ identity }};
}

fn combine_vector(v: vec4<T>) -> T {
  return combine(combine(v.x, v.y), combine(v.z, v.w));
}

// Loads a vector that lies past the bulk. Elements past the end of the input are the identity.
fn load_rest(vector: u32) -> vec4<T> {
  let first = (vector - parameters.input_tiles * TILE) * 4u + parameters.input_skip;
  let at = min(first + vec4(0u, 1u, 2u, 3u), vec4(arrayLength(&input_rest) - 1u));
  let v = vec4(input_rest[at.x], input_rest[at.y], input_rest[at.z], input_rest[at.w]);
  return select(vec4(identity()), v, vector * 4u + vec4(0u, 1u, 2u, 3u) < vec4(parameters.count));
}

fn load(vector: u32) -> vec4<T> {
  if vector < parameters.input_tiles * TILE { return input_bulk[vector]; }
  return load_rest(vector);
}

// Combines one thread's part of a tile, where each thread takes a run of neighbouring vectors.
fn combine_run(tile: u32, lane: u32) -> T {
  var sum = identity();
  for (var i = 0u; i < parameters.items; i++) {
    sum = combine(sum, combine_vector(load(tile * TILE + lane * ITEMS + i)));
  }
  return sum;
}
