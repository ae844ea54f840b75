// Follows the arcs of a frontier's nodes, in rounds. The queue holds pieces, each a node and the
// first of up to PIECE of its arcs, so that a hub is shared among many threads. One half of the
// queue is read in a round, and the other half is filled for the next round.
//
// A search defines three functions:
// - value_of(node) is what the node passes along its arcs.
// - improves(node, value, arc, other, alone) updates the node `other` at the end of the arc, and
//   says whether that node's arcs must now be followed. `alone` is set if the device is mostly idle.
// - claim(node) is true unless the node is already queued for the next round.
//
// While the frontier is small, a round takes longer to start than to run. So each workgroup then
// goes on from the nodes that it finds, for many hops. Workgroups do not keep in step, so the
// answer of a search must not depend on the order in which arcs are followed.

// `now` holds this round's number of pieces, its number, and two words for the search's own use.
// `next` holds the next round's number of pieces, and a word that becomes now[2] unless it is NONE.
const PIECE = {{ piece }}u;

fn is_small(pieces: u32) -> bool { return pieces <= 16384u; }
fn pieces_per_group(pieces: u32) -> u32 { return select(64u, 8u, is_small(pieces)); }

{% if kernel == "clear" %}
fn visit(i: u32) {
  for (var word = 0u; word < 4u; word++) { now[word] = 0u; }
  next[0] = 0u;
  next[1] = NONE;
  set_grid(0u);
}

{% else if kernel == "turn" %}
fn visit(i: u32) {
  let pieces = next[0];
  now[0] = pieces;
  now[1] += 1u;
  if next[1] != NONE { now[2] = next[1]; }
  next[0] = 0u;
  next[1] = NONE;
  set_grid((pieces + pieces_per_group(pieces) - 1u) / pieces_per_group(pieces));
}

{% else %}
fn pieces_of(node: u32) -> u32 { return (offsets[node + 1u] - offsets[node] + PIECE - 1u) / PIECE; }

// Returns the place after the node's pieces.
fn write_pieces(node: u32, place: u32) -> u32 {
  let half = (~now[1] & 1u) * p.room;
  let end = offsets[node + 1u];
  var at = place;
  for (var first = offsets[node]; first < end; first += PIECE) {
    queue[half + at] = vec2u(node, first);
    at++;
  }
  return at;
}

fn enqueue(node: u32) {
  if claim(node) { _ = write_pieces(node, atomicAdd(&next[0], pieces_of(node))); }
}
{% endif %}

{% if in_groups %}
// A team of neighbouring threads follows one piece.
const TEAM = 8u;
const TEAMS = {{ threads }}u / TEAM;
const FOUND_ROOM = 1024u;
// A workgroup that finds more nodes than this in one hop leaves them to the whole device.
const MAX_HOP_NODES = 48u;

var<workgroup> found: array<u32, FOUND_ROOM>;
var<workgroup> found_count: atomic<u32>;
var<workgroup> piece_count: atomic<u32>;
var<workgroup> broadcast: u32;

fn follow(node: u32, first: u32, end: u32, lane: u32) {
  let value = value_of(node);
  for (var arc = first + lane % TEAM; arc < end; arc += TEAM) {
    let other = columns[arc];
    if improves(node, value, arc, other, is_small(now[0]) && end - first <= TEAM) {
      let at = atomicAdd(&found_count, 1u);
      if at < FOUND_ROOM { found[at] = other; } else { enqueue(other); }
    }
  }
}

fn count_found(lane: u32) -> u32 {
  workgroupBarrier();
  if lane == 0u { broadcast = min(atomicLoad(&found_count), FOUND_ROOM); }
  return workgroupUniformLoad(&broadcast);
}

// Queues the found nodes from `begin` to `end`, with one atomic addition to the queue's length.
fn hand_over(begin: u32, end: u32, lane: u32) {
  var pieces = 0u;
  for (var i = begin + lane; i < end; i += {{ threads }}u) {
    if claim(found[i]) { pieces += pieces_of(found[i]); } else { found[i] = NONE; }
  }
  var place = 0u;
  if pieces > 0u { place = atomicAdd(&piece_count, pieces); }
  workgroupBarrier();
  if lane == 0u { broadcast = atomicAdd(&next[0], atomicLoad(&piece_count)); }
  place += workgroupUniformLoad(&broadcast);
  for (var i = begin + lane; i < end; i += {{ threads }}u) {
    if found[i] != NONE { place = write_pieces(found[i], place); }
  }
}

fn work(group: u32, lane: u32) {
  if lane == 0u {
    atomicStore(&found_count, 0u);
    atomicStore(&piece_count, 0u);
    broadcast = 0u;
  }
  workgroupBarrier();
  let pieces = now[0];
  let share = pieces_per_group(pieces);
  for (var i = group * share + lane / TEAM; i < min(pieces, (group + 1u) * share); i += TEAMS) {
    let piece = queue[(now[1] & 1u) * p.room + i];
    follow(piece.x, piece.y, min(piece.y + PIECE, offsets[piece.x + 1u]), lane);
  }

  // A lone workgroup has no others to get ahead of.
  let hops = select(select(0u, 32u, is_small(pieces)), 512u, pieces <= share);
  var begin = 0u;
  var end = count_found(lane);
  for (var hop = 0u; hop < hops && begin < end && end - begin <= MAX_HOP_NODES && end < FOUND_ROOM - 256u; hop++) {
    // A node's value must be read after the write that made it found.
    storageBarrier();
    for (var i = begin + lane / TEAM; i < end; i += TEAMS) {
      let node = found[i];
      let first = offsets[node];
      let last = offsets[node + 1u];
      if last - first <= PIECE { follow(node, first, last, lane); } else if lane % TEAM == 0u { enqueue(node); }
    }
    begin = end;
    end = count_found(lane);
  }
  if begin < end { hand_over(begin, end, lane); }
}
{% endif %}
