// The baseline: each thread sums one row by itself. The parameter `tiles` is the number of rows.
@group(0) @binding(0) var<uniform> parameters: Parameters;
@group(0) @binding(2) var<storage, read> offsets: array<u32>;

@compute @workgroup_size({{ threads }})
fn main({{ builtins }}) {
  let row = group_index(id, groups) * {{ threads }}u + lane;
  if row >= parameters.tiles { return; }
  var sum = 0.0;
  let end = offsets[parameters.offsets_skip + row + 1u];
  for (var entry = offsets[parameters.offsets_skip + row]; entry < end; entry++) {
    sum += weight(parameters.weights_skip + entry) * x[parameters.x_skip + columns[parameters.columns_skip + entry]];
  }
  finish(row, sum);
}
