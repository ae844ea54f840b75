// Distances are kept as `ordered` words. A round reads `best` and writes `offers`, so a node's
// predecessor is always the one that last improved it.
{% if kernel == "start" %}
fn visit(node: u32) {
  best[node] = select(NONE, ordered(0.0), node == p.source);
  offers[node] = best[node];
  predecessors[node] = NONE;
}

{% else if kernel == "offer" or kernel == "credit" %}
fn visit(arc: u32) {
  let node = rows[arc];
  let before = columns[arc];
  if best[before] == NONE { return; }
  let offered = ordered(unordered(best[before]) + weights[arc]);
  if offered >= best[node] { return; }
  {% if kernel == "offer" %}
  atomicMin(&offers[node], offered);
  {% else %}
  if offered == offers[node] { atomicStore(&predecessors[node], before); }
  {% endif %}
}

{% else if kernel == "accept" %}
fn visit(node: u32) {
  if offers[node] == best[node] { return; }
  best[node] = offers[node];
  if atomicLoad(&flags[0]) == 0u { atomicStore(&flags[0], 1u); }
}

{% else if kernel == "climb" %}
// Goes at least 32 times as far up the predecessors as the last pass did. A node that has not
// passed the source after the last pass lies on or behind a cycle.
fn visit(node: u32) {
  var above = atomicLoad(&ancestors[node]);
  for (var hop = 1; hop < 32 && above != NONE; hop++) { above = atomicLoad(&ancestors[above]); }
  atomicStore(&ancestors[node], above);
  if p.last != 0u && above != NONE { atomicStore(&flags[1], 1u); }
}

{% else if kernel == "finish" %}
fn visit(node: u32) {
  best[node] = select(bitcast<u32>(unordered(best[node]) * p.unscale), 0x7f800000u, best[node] == NONE);
}
{% endif %}
