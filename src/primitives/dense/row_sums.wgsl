// Adds up the sums of the SHARERS threads that share each of a workgroup's ROWS rows, in a fixed order.
const HELPERS = min(min(THREADS / ROWS, 16u), SHARERS);

// The padding keeps the rows in different banks.
var<workgroup> shares: array<array<f32, SHARERS + 1u>, ROWS>;
var<workgroup> subtotals: array<array<f32, HELPERS>, ROWS>;

// Writes each row's total, once every thread has stored its `shares`.
fn write_rows(lane: u32, first_row: u32) {
  workgroupBarrier();
  if lane < ROWS * HELPERS {
    var sum = 0.0;
    // Dawn adds a countdown to a loop with any step but 1, and the driver then cannot unroll it.
    for (var i = 0u; i < SHARERS / HELPERS; i++) { sum += shares[lane / HELPERS][i * HELPERS + lane % HELPERS]; }
    subtotals[lane / HELPERS][lane % HELPERS] = sum;
  }
  workgroupBarrier();
  if lane < ROWS && first_row + lane < parameters.rows {
    var sum = 0.0;
    for (var i = 0u; i < HELPERS; i++) { sum += subtotals[lane][i]; }
    y[parameters.y_skip + first_row + lane] = sum;
  }
}

fn add_products(sum: f32, a: vec4f, b: vec4f) -> f32 {
  return fma(a.w, b.w, fma(a.z, b.z, fma(a.y, b.y, fma(a.x, b.x, sum))));
}
