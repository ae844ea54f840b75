// Transposes matrices of bytes into `rows` by `columns`, with each row padded by zeros. A workgroup writes
// 32 words of 64 rows. They pass through workgroup memory, so that both the reads and the writes are runs.
struct Parameters { rows: u32, columns: u32, skip: u32, words_in_row: u32, tiles: u32 }

@group(0) @binding(0) var<uniform> parameters: Parameters;
@group(0) @binding(1) var<storage, read> input: array<u32>;
@group(0) @binding(2) var<storage, read_write> output: array<u32>;

// Row r is at [r % 4][r / 4]. With the padding, neighbouring threads store to different banks.
var<workgroup> words: array<array<array<u32, 34>, 16>, 4>;

// The bytes of four rows in one column. Those of rows past the edge are never written out.
fn four_bytes(matrix: u32, row: u32, column: u32) -> u32 {
  if row >= parameters.rows || column >= parameters.columns { return 0u; }
  let i = parameters.skip + (matrix * parameters.columns + column) * parameters.rows + row;
  let shift = i % 4u * 8u;
  var bytes = input[i / 4u] >> shift;
  if shift > 0u { bytes |= input[min(i / 4u + 1u, arrayLength(&input) - 1u)] << (32u - shift); }
  return bytes;
}

@compute @workgroup_size(256)
fn main({{ builtins }}) {
  let tile = group_index(id, groups);
  if tile >= parameters.tiles { return; }
  let down = (parameters.rows + 63u) / 64u;
  let across = (parameters.words_in_row + 31u) / 32u;
  let matrix = tile / (down * across);
  let top = tile % down * 64u;
  let left = tile / down % across * 32u;

  for (var half = 0u; half < 2u; half++) {
    let word = half * 16u + lane / 16u;
    var block = vec4u();
    for (var i = 0u; i < 4u; i++) { block[i] = four_bytes(matrix, top + lane % 16u * 4u, (left + word) * 4u + i); }
    for (var i = 0u; i < 4u; i++) {
      let bytes = ((block >> vec4(8u * i)) & vec4(0xffu)) << vec4(0u, 8u, 16u, 24u);
      words[i][lane % 16u][word] = bytes.x | bytes.y | bytes.z | bytes.w;
    }
  }
  workgroupBarrier();
  for (var i = 0u; i < 8u; i++) {
    let row = i * 8u + lane / 32u;
    if top + row < parameters.rows && left + lane % 32u < parameters.words_in_row {
      output[(matrix * parameters.rows + top + row) * parameters.words_in_row + left + lane % 32u] = words[row % 4u][row / 4u][lane % 32u];
    }
  }
}
