// c = a × b. A workgroup of 16 × 16 threads makes a tile, and each thread `cells` × `cells` of it.
@group(0) @binding(0) var<storage, read> a: array<f32>;
@group(0) @binding(1) var<storage, read> b: array<f32>;
@group(0) @binding(2) var<storage, read_write> c: array<f32>;

const n = {{ n }}u;

{% if depth == 0 %}
@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) { c[id.y * n + id.x] = cell(id.y, id.x); }
{% else %}
const depth = {{ depth }}u;
const tile = 16u * {{ cells }}u;

var<workgroup> a_tile: array<array<f32, tile + 1u>, depth>;
var<workgroup> b_tile: array<array<f32, tile>, depth>;

@compute @workgroup_size(16, 16)
fn main(@builtin(workgroup_id) block: vec3u, @builtin(local_invocation_id) own: vec3u,
        @builtin(local_invocation_index) lane: u32) {
  let corner = block.xy * tile;
  // The sums are separate variables, so that they stay in registers.
  {% for i in range(cells) %}{% for j in range(cells) %}
  var sum{{ i }}_{{ j }} = 0.0;
  {% endfor %}{% endfor %}
  for (var start = 0u; start < n; start += depth) {
    for (var at = lane; at < tile * depth; at += 256u) {
      a_tile[at % depth][at / depth] = a[(corner.y + at / depth) * n + start + at % depth];
      b_tile[at / tile][at % tile] = b[(start + at / tile) * n + corner.x + at % tile];
    }
    workgroupBarrier();
    {% for k in range(depth) %}{% for i in range(cells) %}{% for j in range(cells) %}
    sum{{ i }}_{{ j }} += a_tile[{{ k }}][own.y + {{ 16 * i }}u] * b_tile[{{ k }}][own.x + {{ 16 * j }}u];
    {% endfor %}{% endfor %}{% endfor %}
    workgroupBarrier();
  }
  {% for i in range(cells) %}{% for j in range(cells) %}
  c[(corner.y + own.y + {{ 16 * i }}u) * n + corner.x + own.x + {{ 16 * j }}u] = sum{{ i }}_{{ j }};
  {% endfor %}{% endfor %}
}
{% endif %}

fn cell(row: u32, column: u32) -> f32 {
  var sum = 0.0;
  for (var k = 0u; k < n; k++) { sum += a[row * n + k] * b[k * n + column]; }
  return sum;
}

@compute @workgroup_size(16, 16)
fn plain(@builtin(global_invocation_id) id: vec3u) { c[id.y * n + id.x] = cell(id.y, id.x); }
