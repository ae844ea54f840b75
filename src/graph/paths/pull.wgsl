// A wide round of a breadth-first search. Each node that has not been reached looks for one
// neighbour in the frontier, and stops at the first, which skips most arcs (Beamer, Asanović and
// Patterson, 2012). All earlier rounds must have kept in step, so that the frontier is one level.

// A node's own thread looks at this many arcs, and the whole workgroup at the rest.
const OWN_ARCS = 128u;

var<workgroup> hubs: array<u32, THREADS>;
var<workgroup> hub_count: atomic<u32>;

// A node is found only once.
fn claim(node: u32) -> bool { return true; }

fn is_reached(node: u32) -> bool { return atomicLoad(&best[node]) != NONE; }

fn leads_from_frontier(node: u32, arc: u32) -> bool {
  let before = in_columns[arc];
  if atomicLoad(&best[before]) != now[1] - 1u { return false; }
  if atomicMin(&best[node], now[1]) == NONE {
    predecessors[node] = before;
    note_found(node);
  }
  return true;
}

fn look_back(node: u32) {
  let end = in_offsets[node + 1u];
  let first = in_offsets[node];
  if first == end || is_reached(node) { return; }
  for (var arc = first; arc < min(end, first + OWN_ARCS); arc++) {
    if leads_from_frontier(node, arc) { return; }
  }
  if end - first > OWN_ARCS { hubs[atomicAdd(&hub_count, 1u)] = node; }
}

fn work(group: u32, lane: u32) {
  if now[3] == 0u { return; }
  if lane == 0u { atomicStore(&hub_count, 0u); }
  begin_finding(lane);
  if group * THREADS + lane < p.nodes { look_back(group * THREADS + lane); }
  workgroupBarrier();
  for (var i = 0u; i < atomicLoad(&hub_count); i++) {
    let node = hubs[i];
    for (var arc = in_offsets[node] + OWN_ARCS + lane; arc < in_offsets[node + 1u]; arc += THREADS) {
      if is_reached(node) { break; }
      _ = leads_from_frontier(node, arc);
    }
  }
  queue_found(lane);
}
