struct Parameters { count: u32, items: u32, {% for number in numbers %}{{ number }}, {% endfor %} }

@group(0) @binding(0) var<uniform> p: Parameters;
{% for array in arrays %}
@group(0) @binding({{ loop.index1 }}) var{{ array }};
{% endfor %}

{% if sums %}
alias T = vec4f;
fn combine(a: T, b: T) -> T { return a + b; }
fn identity() -> T { return T(); }
{% endif %}

@compute @workgroup_size({{ threads }})
fn main({{ builtins }}) {
  let group = group_index(id, groups);
  {% if in_groups %}
  // The test keeps `p` among the bindings of a kernel that takes no numbers.
  if p.count > 0u { work(group, lane); }
  {% else if sums %}
  let first = group * p.items * {{ threads }}u + lane;
  var sum = T();
  for (var i = first; i < min(p.count, first + p.items * {{ threads }}u); i += {{ threads }}u) { sum += visit(i); }
  let all_lanes = workgroup_scan(lane, sum).total;
  if lane == 0u { sums[group] = all_lanes; }
  {% else %}
  let i = group * {{ threads }}u + lane;
  if i < p.count { visit(i); }
  {% endif %}
}
