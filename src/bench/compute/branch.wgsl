// Each trip takes one of two paths of equal cost. The side changes from trip to trip, so the branch
// cannot be moved out of the loop, and the paths differ in an operator, so they cannot be merged.
struct Parameters { trips: u32, workgroups: u32, seed: u32, zero: u32 }

@group(0) @binding(0) var<uniform> parameters: Parameters;
@group(0) @binding(1) var<storage, read_write> output: array<f32>;

@compute @workgroup_size({{ threads }})
fn main({{ builtins }}) {
  let group = group_index(id, groups);
  if group >= parameters.workgroups { return; }
  let zero = parameters.zero;
  let a = f32(zero + 1u);
  let b = f32(zero + 3u);
  {% for c in range(chains) %}
  var x{{ c }} = f32((lane * 7u + parameters.seed + {{ c }}u) % 61u);
  {% endfor %}

  for (var trip = 0u; trip < parameters.trips; trip++) {
    if {{ condition }} {
      {% for step in range(steps) %}
      {% for c in range(chains) %}
      x{{ c }} = x{{ c }} * a + b;
      {% endfor %}
      {% endfor %}
    } else {
      {% for step in range(steps) %}
      {% for c in range(chains) %}
      x{{ c }} = x{{ c }} * a - a;
      {% endfor %}
      {% endfor %}
    }
  }

  {% for c in range(chains) %}
  output[(group * {{ threads }}u + lane) * {{ chains }}u + {{ c }}u] = x{{ c }};
  {% endfor %}
}
