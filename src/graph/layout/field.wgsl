// The steps around the two methods of repulsion.
{% if kernel == "centre" %}
fn visit(i: u32) -> vec4f { return bodies[i] / f32(p.count); }

{% else if kernel == "spread" %}
fn visit(i: u32) -> vec4f {
  let d = place_of(bodies[i] - centre[0]);
  return vec4f(dot(d, d) / f32(p.count));
}

{% else if kernel == "slices" %}
fn visit(i: u32) {
  var sum = vec4f();
  for (var slice = 0u; slice < p.slices; slice++) { sum += partials[slice * p.count + i]; }
  field[i] = sum;
}
{% endif %}
