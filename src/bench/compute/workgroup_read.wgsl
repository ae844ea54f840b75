// Each thread sums words of workgroup memory. The addresses move with the trip, so that no load can
// be hoisted, and neighbouring lanes are {{ stride }} elements apart.
struct Parameters { trips: u32, workgroups: u32, seed: u32, zero: u32 }

@group(0) @binding(0) var<uniform> parameters: Parameters;
@group(0) @binding(1) var<storage, read_write> output: array<u32>;
var<workgroup> table: array<{{ type }}, {{ count }}>;

{{ helpers }}
@compute @workgroup_size(256)
fn main({{ builtins }}) {
  let group = group_index(id, groups);
  if group >= parameters.workgroups { return; }
  {% for i in range(fills) %}
  table[lane + {{ i * 256 }}u] = pattern(parameters.seed, lane + {{ i * 256 }}u){{ component }};
  {% endfor %}
  workgroupBarrier();

  var sum = {{ type }}();
  for (var trip = 0u; trip < parameters.trips; trip++) {
    let first = (lane * {{ stride }}u + trip * 8u) % ({{ count }}u / 2u);
    {% for i in range(loads) %}
    sum += table[first + {{ i * 8 }}u];
    {% endfor %}
  }
  output[group * 256u + lane] = {% if type == "u32" %}sum{% else %}sum_of(sum){% endif %};
}
