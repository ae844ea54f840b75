// `trees` holds the root of each node's tree.
{% if kernel == "reset" %}
fn visit(node: u32) {
  if p.first != 0u { parents[node] = node; }
  trees[node] = parents[node];
  lightest[node] = NONE;
  picks[node] = NONE;
}

{% else if kernel == "weigh" or kernel == "pick" %}
// Each tree picks its lightest arc to another tree, and of several the first. All trees thus order
// the arcs in the same way, so the picks form no cycle, except where two trees pick the same arc.
fn offer(tree: u32, key: u32, arc: u32) {
  {% if kernel == "weigh" %}
  if key < atomicLoad(&lightest[tree]) { atomicMin(&lightest[tree], key); }
  {% else %}
  if key == lightest[tree] { if arc < atomicLoad(&picks[tree]) { atomicMin(&picks[tree], arc); } }
  {% endif %}
}

fn visit(arc: u32) {
  if p.undirected != 0u && rows[arc] > columns[arc] { return; }
  let a = trees[rows[arc]];
  let b = trees[columns[arc]];
  if a == b { return; }
  var key = 0u;
  if p.weighted != 0u { key = ordered(weights[arc]); }
  offer(a, key, arc);
  offer(b, key, arc);
}

{% else if kernel == "join" %}
fn visit(tree: u32) {
  let arc = picks[tree];
  if arc == NONE { return; }
  let other = trees[rows[arc]] ^ trees[columns[arc]] ^ tree;
  if picks[other] == arc && tree < other { return; }
  parents[tree] = other;
  chosen[arc] = 1u;
  if atomicLoad(&changed[0]) == 0u { atomicStore(&changed[0], 1u); }
}
{% endif %}
