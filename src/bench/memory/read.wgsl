// Each workgroup sums one tile, 16 bytes a thread at a time, with neighbouring threads on
// neighbouring addresses. All of a thread's loads are issued before the first is used.
struct Parameters { tiles: u32, mask: u32 }

@group(0) @binding(0) var<uniform> parameters: Parameters;
@group(0) @binding(1) var<storage, read_write> sums: array<u32>;
@group(0) @binding(2) var<storage, read> input: array<vec4u>;

{{ helpers }}
@compute @workgroup_size({{ threads }})
fn main({{ builtins }}) {
  let tile = group_index(id, groups);
  if tile >= parameters.tiles { return; }
  let first = tile * {{ threads * items }}u + lane;

  var v = vec4u();
  {% for i in range(items) %}
  {% if wraps %}
  v += input[(first + {{ i * threads }}u) & parameters.mask];
  {% else %}
  v += input[first + {{ i * threads }}u];
  {% endif %}
  {% endfor %}
  let sum = workgroup_sum(lane, sum_of(v));
  if lane == 0u { sums[tile] = sum; }
}
