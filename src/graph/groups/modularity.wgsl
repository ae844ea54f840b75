{% if kernel == "in_units" %}
fn visit(node: u32) { strengths[node] = vec2u(vec2f(leaving[node], arriving[node]) * p.unit + 0.5); }

{% else %}
fn weight_of(arc: u32) -> f32 {
  let times = select(1.0, 2.0, p.undirected != 0u && rows[arc] == columns[arc]);
  if p.weighted == 0u { return times; }
  return times * weights[arc];
}

{% if kernel == "weights" %}
fn visit(arc: u32) { output[arc] = weight_of(arc); }
{% else if kernel == "inside" %}
fn visit(arc: u32) -> vec4f { return vec4f(select(0.0, weight_of(arc), labels[rows[arc]] == labels[columns[arc]])); }
{% endif %}
{% endif %}
