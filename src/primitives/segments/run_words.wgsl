// The keys or the values of reduce_by_key, of which each thread takes ITEMS neighbours. The bulk holds whole
// tiles as vectors of four, and the rest holds the remaining words.
@group(0) @binding(4) var<storage, read> input_bulk: array<vec4u>;
@group(0) @binding(5) var<storage, read> input_rest: array<u32>;

const ITEMS = {{ items }}u;
const TILE = THREADS * ITEMS;

fn rest_word(index: u32) -> u32 {
  return input_rest[min(index - parameters.input_tiles * TILE + parameters.input_skip, arrayLength(&input_rest) - 1u)];
}

alias Words = array<vec4u, ITEMS / 4u>;

fn own_words(tile: u32, lane: u32) -> Words {
  if tile < parameters.input_tiles {
    let first = (tile * THREADS + lane) * (ITEMS / 4u);
    return Words({% for i in range(vectors) %}input_bulk[first + {{ i }}u], {% endfor %});
  }
  let first = (tile * THREADS + lane) * ITEMS;
  return Words(
    {% for i in range(vectors) %}
    vec4({% for k in range(4) %}rest_word(first + {{ i * 4 + k }}u), {% endfor %}),
    {% endfor %}
  );
}
