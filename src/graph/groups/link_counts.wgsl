{% if kernel != "rows" %}
// How many arcs of a directed graph a tie stands for.
fn arcs_of(tie: u32) -> u32 {
  if p.has_doubles == 0u { return 1u; }
  return u32(doubles[tie]);
}
{% endif %}

{% if kernel == "rows" %}
fn visit(node: u32) {
  neighbours[node] = offsets[node + 1u] - offsets[node];
  degrees[node] = neighbours[node];
}

{% else if kernel == "correct" %}
fn visit(tie: u32) {
  let node = rows[tie];
  if node == columns[tie] {
    neighbours[node] -= 1u;
    atomicSub(&degrees[node], 1u);
  } else if arcs_of(tie) == 2u {
    atomicAdd(&degrees[node], 1u);
  }
}
{% endif %}
