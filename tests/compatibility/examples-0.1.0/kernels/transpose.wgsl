// Transposes through a tile of workgroup memory, so that reads and writes both run along rows.
@group(0) @binding(0) var<storage, read> a: array<f32>;
@group(0) @binding(1) var<storage, read_write> b: array<f32>;

const n = {{ n }}u;
const tile = {{ tile }}u;
const rows = {{ rows }}u;

// A column of padding keeps the columns in different banks.
var<workgroup> cache: array<array<f32, tile + {{ padding }}u>, tile>;

@compute @workgroup_size(tile, rows)
fn main(@builtin(workgroup_id) block: vec3u, @builtin(local_invocation_id) own: vec3u) {
  let corner = block.xy * tile;
  for (var y = own.y; y < tile; y += rows) {
    if corner.x + own.x < n && corner.y + y < n {
      cache[y][own.x] = a[(corner.y + y) * n + corner.x + own.x];
    }
  }
  workgroupBarrier();
  for (var y = own.y; y < tile; y += rows) {
    if corner.y + own.x < n && corner.x + y < n {
      b[(corner.x + y) * n + corner.y + own.x] = cache[own.x][y];
    }
  }
}

@compute @workgroup_size(16, 16)
fn plain(@builtin(global_invocation_id) id: vec3u) {
  if id.x < n && id.y < n { b[id.x * n + id.y] = a[id.y * n + id.x]; }
}
