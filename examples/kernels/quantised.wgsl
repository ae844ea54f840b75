// y = weights × x. THREADS_PER_ROW threads share a row, and add up their parts in workgroup memory.
#include "quantised_blocks.wgsl"

#ifdef VECTORS
#define X_TYPE vec4f
#else
#define X_TYPE f32
#endif

struct Shape { rows: u32, blocks_per_row: u32 }

@group(0) @binding(0) var<uniform> shape: Shape;
@group(0) @binding(1) var<storage, read> weights: array<Block>;
@group(0) @binding(2) var<storage, read> x: array<X_TYPE>;
@group(0) @binding(3) var<storage, read_write> y: array<f32>;

var<workgroup> parts: array<f32, THREADS>;

fn four_of_x(quad: u32) -> vec4f {
#ifdef VECTORS
  return x[quad];
#else
  return vec4f(x[4u * quad], x[4u * quad + 1u], x[4u * quad + 2u], x[4u * quad + 3u]);
#endif
}

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let row = group.x * (THREADS / THREADS_PER_ROW) + lane / THREADS_PER_ROW;
  let part = lane % THREADS_PER_ROW;
  var sum = 0.0;
  for (var quad = part; row < shape.rows && quad < 8u * shape.blocks_per_row; quad += THREADS_PER_ROW) {
    let block = row * shape.blocks_per_row + quad / 8u;
    sum += weights[block].scale * dot(four_weights(block, quad % 8u), four_of_x(quad));
  }
  parts[lane] = sum;
  for (var reach = u32(THREADS_PER_ROW) / 2u; reach > 0u; reach /= 2u) {
    workgroupBarrier();
    if part < reach { parts[lane] += parts[lane + reach]; }
  }
  if part == 0u && row < shape.rows { y[row] = parts[lane]; }
}

// The reference unpacks each weight by itself, so that it shares no mistake with `four_weights`.
@compute @workgroup_size(64)
fn plain(@builtin(global_invocation_id) id: vec3u) {
  if id.x >= shape.rows { return; }
  const bits = u32(WORDS);
  var sum = 0.0;
  for (var column = 0u; column < 32u * shape.blocks_per_row; column++) {
    let block = id.x * shape.blocks_per_row + column / 32u;
    let bit = column % 32u * bits;
    let quant = f32(extractBits(weights[block].quants[bit / 32u], bit % 32u, bits));
#ifdef Q4
    let weight = quant - 8.0;
#else
    let weight = select(quant, quant - 256.0, quant >= 128.0);
#endif
    sum += weights[block].scale * weight * four_of_x(column / 4u)[column % 4u];
  }
  y[id.x] = sum;
}
