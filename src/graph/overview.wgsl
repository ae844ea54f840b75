// An arc goes from its column to its row.
{% if kernel == "mark_nodes" %}
fn visit(node: u32) { kept[node] = u32(labels[node] == 0u); }

{% else if kernel == "mark_arcs" %}
// Of the two arcs of an undirected edge, one is kept.
fn visit(arc: u32) {
  kept[arc] = u32(labels[rows[arc]] == 0u && (p.undirected == 0u || columns[arc] <= rows[arc]));
}

{% else if kernel == "keep_nodes" %}
fn visit(node: u32) {
  if numbers[node + 1u] > numbers[node] { nodes[numbers[node]] = node; }
}

{% else if kernel == "keep_arcs" %}
fn visit(arc: u32) {
  let place = places[arc];
  if places[arc + 1u] == place { return; }
  sources[place] = numbers[columns[arc]];
  targets[place] = numbers[rows[arc]];
  if p.weighted != 0u { kept_weights[place] = weights[arc] * p.unscale; }
}

{% else if kernel == "loops" %}
// Marks each node that has a self-loop, and counts the loops.
fn visit(arc: u32) {
  if rows[arc] != columns[arc] { return; }
  ends[rows[arc]] = 1u;
  atomicAdd(&counts[0], 1u);
}

{% else if kernel == "ends" %}
// An undirected self-loop is one arc with two ends, so its mark is added. Counts the isolated nodes.
fn visit(node: u32) {
  ends[node] = arcs_in[node] + select(ends[node], arcs_out[node], p.directed != 0u);
  if ends[node] == 0u { atomicAdd(&counts[1], 1u); }
}
{% endif %}
