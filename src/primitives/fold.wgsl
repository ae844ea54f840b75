// What scan and reduce share: the operator, and the input in its two bindings.
alias T = {{ type }};

@group(0) @binding(1) var<storage, read> input_bulk: array<vec4<T>>;
@group(0) @binding(2) var<storage, read> input_rest: array<T>;

const THREADS = {{ threads }}u;
// Rare paths loop to `parameters.items`, which is equal. Unrolled, they would set the register count.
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

// A vector past the bulk. Past the end of the input, it holds the identity.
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

// One thread's part of a tile, if each thread takes a run of neighbouring vectors.
fn combine_run(tile: u32, lane: u32) -> T {
  var sum = identity();
  for (var i = 0u; i < parameters.items; i++) {
    sum = combine(sum, combine_vector(load(tile * TILE + lane * ITEMS + i)));
  }
  return sum;
}
