// Copies matrices into rows that are padded with zeros, and may transpose them on the way.
struct Parameters {
  rows: u32, columns: u32, skip: u32, row_step: u32, column_step: u32,
  padded_rows: u32, pieces_in_row: u32, pieces: u32,
}

@group(0) @binding(0) var<uniform> parameters: Parameters;
@group(0) @binding(1) var<storage, read> input: array<u32>;
@group(0) @binding(2) var<storage, read_write> output: array<u32>;

const PER_WORD = {{ per_word }}u;
const BITS = 32u / PER_WORD;
// The words that one thread writes, which make a piece of a row.
const WORDS = {{ words }}u;

fn element(matrix: u32, row: u32, column: u32) -> u32 {
  let inside = row < parameters.rows && column < parameters.columns;
  let place = matrix * parameters.rows * parameters.columns + row * parameters.row_step + column * parameters.column_step;
  let i = parameters.skip + select(0u, place, inside);
  return select(0u, (input[i / PER_WORD] >> (i % PER_WORD * BITS)) & (0xffffffffu >> (32u - BITS)), inside);
}

@compute @workgroup_size(256)
fn main({{ builtins }}) {
  let index = group_index(id, groups) * 256u + lane;
  if index >= parameters.pieces { return; }
  let in_matrix = parameters.padded_rows * parameters.pieces_in_row;
  let matrix = index / in_matrix;
  // Neighbouring threads read neighbouring elements.
  let transposes = parameters.column_step > 1u;
  let place = index % in_matrix;
  let row = select(place / parameters.pieces_in_row, place % parameters.padded_rows, transposes);
  let piece = select(place % parameters.pieces_in_row, place / parameters.padded_rows, transposes);
  {% for w in range(words) %}
  let word{{ w }} = 0u{% for e in range(per_word) %} | (element(matrix, row, piece * WORDS * PER_WORD + {{ w * per_word + e }}u) << ({{ e }}u * BITS)){% endfor %};
  {% endfor %}
  let first = (matrix * in_matrix + row * parameters.pieces_in_row + piece) * WORDS;
  {% for w in range(words) %}
  output[first + {{ w }}u] = word{{ w }};
  {% endfor %}
}
