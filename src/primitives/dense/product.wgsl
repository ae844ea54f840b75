// What the kernels of the matrix product share. Each declares `Sum`, and the tile's HEIGHT and WIDTH.
struct Parameters {
  m: u32, n: u32, k: u32, tiles_down: u32, tiles_across: u32, tiles: u32,
  alpha: Sum, beta: Sum, c_skip: u32,
  // Where an operand starts in its binding, and the steps to its next row and its next matrix.
  a_skip: u32, a_stride: u32, a_batch: u32,
  b_skip: u32, b_stride: u32, b_batch: u32,
}

@group(0) @binding(0) var<uniform> parameters: Parameters;

struct Corner { batch: u32, top: u32, left: u32 }

// Tiles are numbered down each column of a band of rows. The tiles that run at the same time then
// cover a block of the product, and share more of their operands in the cache than one long row.
fn corner_of(tile: u32) -> Corner {
  const BAND = 8u;
  let in_product = parameters.tiles_down * parameters.tiles_across;
  let first_row = tile % in_product / (BAND * parameters.tiles_across) * BAND;
  let in_band = tile % in_product - first_row * parameters.tiles_across;
  let rows = min(BAND, parameters.tiles_down - first_row);
  return Corner(tile / in_product, (first_row + in_band % rows) * HEIGHT, in_band / rows * WIDTH);
}
