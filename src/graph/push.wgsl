// A round that follows the arcs of the frontier's nodes. A search defines four functions:
// - value_of(node) is what the node passes along its arcs.
// - further(value, arc) is what the arc offers to the node at its end.
// - may_improve(other, offered) is a quick look, which saves most of the atomics.
// - improves(node, offered, arc, other) updates the node `other`, and says whether it has taken the
//   offered value, so that its arcs must now be followed.
//
// While the frontier is small, a round takes longer to start than to run. So each workgroup then
// goes on from the nodes that it finds, for many hops. Workgroups do not keep in step, so the
// answer of a search must not depend on the order in which arcs are followed.

// A team of neighbouring threads follows one piece, or one node in a hop.
const TEAM = 8u;
const HOP_TEAM = 4u;
// A workgroup that finds more nodes than this in one hop leaves them to the whole device.
const HOP_ROOM = 96u;
// With a lower limit, a weighted search on a grid can fall back to one arc a round, and take four
// times as long.
const MAX_PIECES_FOR_HOPS = 131072u;

// A hop waits for memory only twice, because its nodes come with their values and their arcs' places.
struct Stop { node: u32, value: u32, first: u32, end: u32 }

// One half is read in a hop, and the other half is filled.
var<workgroup> stops: array<Stop, 2u * HOP_ROOM>;
var<workgroup> stop_count: atomic<u32>;

fn follow_piece(start: Stop, lane: u32) {
  var arc = start.first + lane % TEAM;
  // The four looks wait for memory together.
  for (; arc + 3u * TEAM < start.end; arc += 4u * TEAM) {
    {% for k in range(4) %}
    let other{{ k }} = columns[arc + {{ k }}u * TEAM];
    let offered{{ k }} = further(start.value, arc + {{ k }}u * TEAM);
    {% endfor %}
    {% for k in range(4) %}
    let may{{ k }} = may_improve(other{{ k }}, offered{{ k }});
    {% endfor %}
    {% for k in range(4) %}
    if may{{ k }} { if improves(start.node, offered{{ k }}, arc + {{ k }}u * TEAM, other{{ k }}) { note_found(other{{ k }}); } }
    {% endfor %}
  }
  for (; arc < start.end; arc += TEAM) {
    let other = columns[arc];
    let offered = further(start.value, arc);
    if may_improve(other, offered) { if improves(start.node, offered, arc, other) { note_found(other); } }
  }
}

fn hop_from(start: Stop, skip: u32, stride: u32, half: u32) {
  for (var arc = start.first + skip; arc < start.end; arc += stride) {
    let other = columns[arc];
    let stop = Stop(other, further(start.value, arc), offsets[other], offsets[other + 1u]);
    if improves(start.node, stop.value, arc, other) {
      var at = HOP_ROOM;
      if stop.end - stop.first <= PIECE { at = atomicAdd(&stop_count, 1u); }
      if at < HOP_ROOM { stops[half + at] = stop; } else { note_found(other); }
    }
  }
}

fn work(group: u32, lane: u32) {
  if lane == 0u { atomicStore(&stop_count, 0u); }
  begin_finding(lane);
  let pieces = now[0];
  let share = pieces_per_group(pieces);
  let may_hop = p.may_hop != 0u && pieces <= MAX_PIECES_FOR_HOPS;
  for (var i = group * share + lane / TEAM; i < min(pieces, (group + 1u) * share); i += THREADS / TEAM) {
    let piece = queue[(now[1] & 1u) * p.room + i];
    let start = Stop(piece.x, value_of(piece.x), piece.y, min(piece.y + PIECE, offsets[piece.x + 1u]));
    if may_hop && start.end - start.first <= 4u * TEAM { hop_from(start, lane % TEAM, TEAM, 0u); } else { follow_piece(start, lane); }
  }

  // A lone workgroup has no others to get ahead of.
  let hops = select(192u, 512u, pieces <= share);
  for (var hop = 0u; may_hop; hop++) {
    let half = (hop & 1u) * HOP_ROOM;
    workgroupBarrier();
    if lane == 0u { broadcast = atomicExchange(&stop_count, 0u); }
    let count = workgroupUniformLoad(&broadcast);
    if count == 0u || count > HOP_ROOM || hop == hops {
      if lane < min(count, HOP_ROOM) { note_found(stops[half + lane].node); }
      break;
    }
    for (var i = lane / HOP_TEAM; i < count; i += THREADS / HOP_TEAM) {
      hop_from(stops[half + i], lane % HOP_TEAM, HOP_TEAM, HOP_ROOM - half);
    }
  }
  queue_found(lane);
}
