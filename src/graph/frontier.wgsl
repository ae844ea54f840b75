// The queue of a frontier. It holds pieces, each a node and the first of up to PIECE of its arcs, so
// that a hub is shared among many threads. One half of the queue is read in a round, and the other
// half is filled for the next round.
//
// A kernel that adds nodes defines claim(node), which is true unless the node is already queued for
// the next round.

// `now` holds this round's number of pieces, its number, a word for the search's own use, and
// whether the round is too wide for push.wgsl. `next` holds the next round's number of pieces, and a
// word that becomes now[2] unless it is NONE.
const PIECE = {{ piece }}u;

fn pieces_per_group(pieces: u32) -> u32 { return clamp(pieces / 4096u, 4u, 32u); }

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
  let is_wide = pieces > p.max_pieces;
  now[0] = pieces;
  now[1] += 1u;
  if next[1] != NONE { now[2] = next[1]; }
  now[3] = u32(is_wide);
  next[0] = 0u;
  next[1] = NONE;
  set_grid(select((pieces + pieces_per_group(pieces) - 1u) / pieces_per_group(pieces), 0u, is_wide));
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
// A workgroup gathers the nodes that it finds, and queues them with one addition to the queue's length.
const THREADS = {{ threads }}u;
const FOUND_ROOM = 1024u;

var<workgroup> found: array<u32, FOUND_ROOM>;
var<workgroup> found_count: atomic<u32>;
var<workgroup> piece_count: atomic<u32>;
var<workgroup> broadcast: u32;

fn begin_finding(lane: u32) {
  if lane == 0u {
    atomicStore(&found_count, 0u);
    atomicStore(&piece_count, 0u);
    broadcast = 0u;
  }
  workgroupBarrier();
}

fn note_found(node: u32) {
  let at = atomicAdd(&found_count, 1u);
  if at < FOUND_ROOM { found[at] = node; } else { enqueue(node); }
}

fn queue_found(lane: u32) {
  workgroupBarrier();
  let count = min(atomicLoad(&found_count), FOUND_ROOM);
  var pieces = 0u;
  for (var i = lane; i < count; i += THREADS) {
    if claim(found[i]) { pieces += pieces_of(found[i]); } else { found[i] = NONE; }
  }
  var place = 0u;
  if pieces > 0u { place = atomicAdd(&piece_count, pieces); }
  workgroupBarrier();
  if lane == 0u && count > 0u { broadcast = atomicAdd(&next[0], atomicLoad(&piece_count)); }
  place += workgroupUniformLoad(&broadcast);
  for (var i = lane; i < count; i += THREADS) {
    if found[i] != NONE { place = write_pieces(found[i], place); }
  }
}
{% endif %}
