// Each workgroup moves one tile, 16 bytes a thread at a time, with neighbouring threads on
// neighbouring addresses. All of a thread's loads are issued before the first is used.
struct Parameters { tiles: u32, seed: u32 }

@group(0) @binding(0) var<uniform> parameters: Parameters;
{% if mode == "read" %}
@group(0) @binding(1) var<storage, read_write> sums: array<u32>;
var<workgroup> sum: atomic<u32>;
{% else %}
@group(0) @binding(1) var<storage, read_write> output: array<vec4u>;
{% endif %}
{% if mode == "write" %}

{{ pattern }}
{% else %}
@group(0) @binding(2) var<storage, read> input: array<vec4u>;
{% endif %}

@compute @workgroup_size({{ threads }})
fn main(@builtin(local_invocation_index) lane: u32, @builtin(workgroup_id) id: vec3u,
        @builtin(num_workgroups) groups: vec3u) {
  let tile = group_index(id, groups);
  if tile >= parameters.tiles { return; }
  let first = tile * {{ threads * items }}u + lane;

  {% for i in range(items) %}
  {% if mode == "write" %}
  let v{{ i }} = pattern(parameters.seed, first + {{ i * threads }}u);
  {% else %}
  let v{{ i }} = input[first + {{ i * threads }}u];
  {% endif %}
  {% endfor %}

  {% if mode == "read" %}
  if lane == 0u { atomicStore(&sum, 0u); }
  workgroupBarrier();
  var v = vec4u();
  {% for i in range(items) %}
  v += v{{ i }};
  {% endfor %}
  atomicAdd(&sum, v.x + v.y + v.z + v.w);
  workgroupBarrier();
  if lane == 0u { sums[tile] = atomicLoad(&sum); }
  {% else %}
  {% for i in range(items) %}
  output[first + {{ i * threads }}u] = v{{ i }};
  {% endfor %}
  {% endif %}
}
