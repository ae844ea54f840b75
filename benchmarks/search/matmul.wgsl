// c = a × b, through tiles in workgroup memory. With `adjacent`, a thread's outputs lie side by side.
// Otherwise they are a workgroup's width apart.
@group(0) @binding(0) var<storage, read> a: array<f32>;
@group(0) @binding(1) var<storage, read> b: array<f32>;
@group(0) @binding(2) var<storage, read_write> c: array<f32>;

const n = {{ n }}u;
const depth = {{ depth }}u;
const threads = vec2u({{ across }}, {{ down }});
const cells = vec2u({{ columns }}, {{ rows }});
const tile = threads * cells;
const a_pitch = tile.y + {{ padding }}u;
{% if adjacent %}
const thread_step = cells;
const cell_step = vec2u(1);
{% else %}
const thread_step = vec2u(1);
const cell_step = threads;
{% endif %}

var<workgroup> a_tile: array<f32, depth * a_pitch>;
var<workgroup> b_tile: array<f32, depth * tile.x>;

@compute @workgroup_size(threads.x, threads.y)
fn main(@builtin(workgroup_id) block: vec3u, @builtin(local_invocation_id) own: vec3u,
        @builtin(local_invocation_index) lane: u32) {
  let corner = block.xy * tile;
  let first = own.xy % threads * thread_step;
  {% for i in range(rows) %}{% for j in range(columns) %}var sum{{ i }}_{{ j }} = 0.0; {% endfor %}{% endfor %}
  for (var start = 0u; start < n; start += depth) {
    {% for turn in range((rows * depth + across - 1) / across) %}
    { let at = lane + {{ turn * across * down }}u;
      if at < tile.y * depth { a_tile[at % depth * a_pitch + at / depth] = a[(corner.y + at / depth) * n + start + at % depth]; } }
    {% endfor %}
    {% for turn in range((columns * depth + down - 1) / down) %}
    { let at = lane + {{ turn * across * down }}u;
      if at < tile.x * depth { b_tile[at] = b[(start + at / tile.x) * n + corner.x + at % tile.x]; } }
    {% endfor %}
    workgroupBarrier();
    {% for k in range(depth) %}
    { {% for j in range(columns) %}let b{{ j }} = b_tile[{{ k }}u * tile.x + first.x + {{ j }}u * cell_step.x]; {% endfor %}
      {% for i in range(rows) %}let a{{ i }} = a_tile[{{ k }}u * a_pitch + first.y + {{ i }}u * cell_step.y];
      {% for j in range(columns) %}sum{{ i }}_{{ j }} += a{{ i }} * b{{ j }}; {% endfor %}{% endfor %} }
    {% endfor %}
    workgroupBarrier();
  }
  let origin = (corner.y + first.y) * n + corner.x + first.x;
  {% for i in range(rows) %}{% for j in range(columns) %}
  c[origin + {{ i }}u * cell_step.y * n + {{ j }}u * cell_step.x] = sum{{ i }}_{{ j }};
  {% endfor %}{% endfor %}
}

@compute @workgroup_size(16, 16)
fn plain(@builtin(global_invocation_id) id: vec3u) {
  var sum = 0.0;
  for (var k = 0u; k < n; k++) { sum += a[id.y * n + k] * b[k * n + id.x]; }
  c[id.y * n + id.x] = sum;
}
