{% if method == "subgroup" %}
enable subgroups;
{% endif %}
// Sums segments of 256 vectors.
struct Parameters { segments: u32 }

@group(0) @binding(0) var<uniform> parameters: Parameters;
@group(0) @binding(1) var<storage, read_write> sums: array<u32>;
@group(0) @binding(2) var<storage, read> input: array<vec4u>;
{% if method == "workgroup" %}
var<workgroup> partial: array<u32, 64>;
{% endif %}

{{ helpers }}
@compute @workgroup_size(64)
fn main({{ builtins }}{% if method == "subgroup" %}, @builtin(subgroup_invocation_id) place: u32{% endif %}) {
  var v = vec4u();
  {% if method == "serial" %}
  let segment = group_index(id, groups) * 64u + lane;
  if segment >= parameters.segments { return; }
  for (var first = segment * 256u; first < (segment + 1u) * 256u; first += 8u) {
    {% for i in range(8) %}
    v += input[first + {{ i }}u];
    {% endfor %}
  }
  sums[segment] = sum_of(v);
  {% else %}
  let segment = group_index(id, groups);
  if segment >= parameters.segments { return; }
  {% for i in range(4) %}
  v += input[segment * 256u + {{ i * 64 }}u + lane];
  {% endfor %}
  {% if method == "workgroup" %}
  partial[lane] = sum_of(v);
  {% for half in [32, 16, 8, 4, 2, 1] %}
  workgroupBarrier();
  if lane < {{ half }}u { partial[lane] += partial[lane + {{ half }}u]; }
  {% endfor %}
  if lane == 0u { sums[segment] = partial[0]; }
  {% else %}
  if lane == 0u { atomicStore(&workgroup_total, 0u); }
  workgroupBarrier();
  let sum = subgroupAdd(sum_of(v));
  if place == 0u { atomicAdd(&workgroup_total, sum); }
  workgroupBarrier();
  if lane == 0u { sums[segment] = atomicLoad(&workgroup_total); }
  {% endif %}
  {% endif %}
}
