// Distances from one source, where no weight is negative. `best` holds the shortest distance found
// so far: a number of arcs, or the bits of a float, which have the float's order.
{% if kernel == "start" %}
fn visit(node: u32) {
  best[node] = select(NONE, 0u, node == p.source);
  predecessors[node] = NONE;
  queued_in[node] = NONE;
}

{% else if kernel == "seed" or kernel == "relax" %}
fn claim(node: u32) -> bool { return atomicExchange(&queued_in[node], now[1]) != now[1]; }

{% if kernel == "seed" %}
fn visit(i: u32) { enqueue(p.source); }
{% else %}
fn value_of(node: u32) -> u32 { return atomicLoad(&best[node]); }

fn may_improve(other: u32, offered: u32) -> bool { return offered < atomicLoad(&best[other]); }

fn improves(node: u32, offered: u32, arc: u32, other: u32) -> bool {
  if atomicMin(&best[other], offered) <= offered { return false; }
  {% if not weighted %}
  predecessors[other] = node;
  {% endif %}
  return true;
}
{% endif %}

{% else if kernel == "confirm" %}
// Two threads can improve a node in one order and write its predecessor in the other order. So a
// predecessor from the search is dropped unless it fits. A node is `attached` once it needs no other.
fn visit(node: u32) {
  var before = predecessors[node];
  {% if not weighted %}
  if before != NONE { if best[before] + 1u != best[node] { before = NONE; predecessors[node] = NONE; } }
  {% endif %}
  let is_attached = before != NONE || best[node] == NONE || node == p.source;
  attached[node] = u32(is_attached);
  if !is_attached { if atomicLoad(&loose[0]) != p.attempt { atomicStore(&loose[0], p.attempt); } }
}

{% else if kernel == "attach" %}
// An arc of no length joins two nodes at the same distance. It counts only if it starts at an
// attached node, so that predecessors never form a cycle.
fn visit(arc: u32) {
  let node = rows[arc];
  if attached[node] != 0u { return; }
  let before = columns[arc];
  let value = best[before];
  if value == NONE || further(value, arc) != best[node] { return; }
  if value < best[node] || attached[before] != 0u { atomicMin(&predecessors[node], before); }
}

{% else if kernel == "finish" %}
fn visit(node: u32) {
  let value = best[node];
  let reached = bitcast<u32>({% if weighted %}bitcast<f32>(value) * p.unscale{% else %}f32(value){% endif %});
  best[node] = select(reached, 0x7f800000u, value == NONE);
}
{% endif %}

{% if kernel == "relax" or kernel == "attach" %}
fn further(value: u32, arc: u32) -> u32 {
  return {% if weighted %}bitcast<u32>(bitcast<f32>(value) + abs(weights[arc])){% else %}value + 1u{% endif %};
}
{% endif %}
