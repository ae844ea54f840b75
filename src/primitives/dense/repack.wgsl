// Copies matrices into rows that are padded with zeros. Each thread writes one word.
struct Parameters { rows: u32, columns: u32, skip: u32, words_in_row: u32, padded_rows: u32, words: u32 }

@group(0) @binding(0) var<uniform> parameters: Parameters;
@group(0) @binding(1) var<storage, read> input: array<u32>;
@group(0) @binding(2) var<storage, read_write> output: array<u32>;

const PER_WORD = {{ per_word }}u;
const BITS = 32u / PER_WORD;

fn element(matrix: u32, row: u32, column: u32) -> u32 {
  let inside = row < parameters.rows && column < parameters.columns;
  let i = parameters.skip + select(0u, (matrix * parameters.rows + row) * parameters.columns + column, inside);
  return select(0u, (input[i / PER_WORD] >> (i % PER_WORD * BITS)) & (0xffffffffu >> (32u - BITS)), inside);
}

@compute @workgroup_size(256)
fn main({{ builtins }}) {
  let index = group_index(id, groups) * 256u + lane;
  if index >= parameters.words { return; }
  let line = index / parameters.words_in_row;
  let matrix = line / parameters.padded_rows;
  let row = line % parameters.padded_rows;
  let first = index % parameters.words_in_row * PER_WORD;
  output[index] = 0u{% for e in range(per_word) %} | (element(matrix, row, first + {{ e }}u) << ({{ e }}u * BITS)){% endfor %};
}
