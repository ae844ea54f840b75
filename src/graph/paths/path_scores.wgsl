// Adds a batch of searches to the scores, and scales the scores at the end.
{% if kernel == "nearness" %}
// Each node has three sums: of the sources that reach it, of their distances, and of 1 / distance.
fn visit(node: u32) {
  var sum = vec3f();
  for (var source = 0u; source < p.width; source++) {
    let mark = marks[source * p.nodes + node];
    if mark == 0u || mark >= UNREACHED { continue; }
    let apart = {% if weighted %}bitcast<f32>(mark){% else %}f32(mark){% endif %};
    sum += vec3f(1.0, apart, 1.0 / apart);
  }
  {% for k in range(3) %}
  sums[{{ k }}u * p.nodes + node] += sum[{{ k }}];
  {% endfor %}
}

{% else if kernel == "closeness" %}
fn visit(node: u32) {
  let reached = sums[node];
  if reached == 0.0 { return; }
  let closeness = reached / f32(p.count - 1u) * (reached / sums[p.count + node]);
  scores[node] = select(closeness, sums[2u * p.count + node], p.harmonic != 0u) * p.scale;
}

{% else if kernel == "through_nodes" %}
fn visit(node: u32) {
  var sum = 0.0;
  for (var cell = node; cell < p.width * p.nodes; cell += p.nodes) {
    if marks[cell] != 0u && marks[cell] < UNREACHED { sum += dependencies[cell]; }
  }
  sums[node] += sum;
}

{% else if kernel == "through_arcs" %}
// The cells' fractions are as "depend" in searches.wgsl has left them.
fn carried(start: u32, end: u32, arc: u32) -> f32 {
  if !is_tight(marks[start], marks[end], arc) { return 0.0; }
  let early = count_of(paths[start]);
  let late = count_of(paths[end]);
  return (1.0 + dependencies[start]) / early.fraction * late.fraction * power_of_two(early.exponent - late.exponent);
}

fn visit(arc: u32) {
  if p.undirected != 0u && rows[arc] > columns[arc] { return; }
  var sum = 0.0;
  for (var first = 0u; first < p.width * p.nodes; first += p.nodes) {
    sum += carried(first + rows[arc], first + columns[arc], arc);
    if p.undirected != 0u { sum += carried(first + columns[arc], first + rows[arc], arc); }
  }
  sums[arc] += sum;
}

{% else if kernel == "scale" %}
fn visit(i: u32) { sums[i] *= p.scale; }

{% else if kernel == "scale_sources" %}
fn visit(i: u32) { sums[sources[i]] *= p.scale; }
{% endif %}
