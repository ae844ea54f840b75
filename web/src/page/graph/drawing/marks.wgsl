// The compute passes: they mark nodes and edges in the layers, pick a node, and place the labels.

const THREADS = 64u;
const SLICE_BITS = 10u;
const CELLS_ACROSS = 24u;

// What the host reads after a frame. findings.ts has the same fields.
struct Findings {
  // The greatest x, y, -x and -y of any node, as `ordered` makes them.
  bounds: array<atomic<u32>, 4>,
  picked_position: vec2f,
  selected_position: vec2f,
  picked: u32,
  picked_radius: f32,
  // An estimate of how many pixels the edges cover, divided by 64.
  ink: atomic<u32>,
  // The greatest key of a lit node in each cell of a grid over the canvas.
  cells: array<atomic<u32>, CELLS_ACROSS * CELLS_ACROSS>,
}

@group(0) @binding(4) var<storage, read_write> layers: array<atomic<u32>>;
@group(0) @binding(5) var<storage, read_write> findings: Findings;
@group(0) @binding(6) var<storage, read> rows: array<u32>;
@group(0) @binding(7) var<storage, read> columns: array<u32>;
@group(0) @binding(8) var<storage, read> labels: array<Label>;
@group(0) @binding(9) var<storage, read_write> boxes: array<vec4f>;

fn thread_of(id: vec3u, groups: vec3u) -> u32 { return id.y * groups.x * THREADS + id.x; }

// Bits that compare as the numbers do.
fn ordered(number: f32) -> u32 {
  let bits = bitcast<u32>(number);
  return select(bits | 0x80000000u, ~bits, bits >= 0x80000000u);
}

fn mark_disc(node: u32, lit: bool) {
  let place = place_of(node);
  let radius = radius_of(node, lit);
  let key = styles[node].height | select(0u, LIT, lit);
  if lit && on_canvas(place) {
    let at = min(vec2u(place / frame.size * f32(CELLS_ACROSS)), vec2u(CELLS_ACROSS - 1u));
    let cell = at.y * CELLS_ACROSS + at.x;
    if atomicLoad(&findings.cells[cell]) < key { atomicMax(&findings.cells[cell], key); }
  }
  let low = vec2i(clamp(ceil(place - max(radius, 0.5) - 1.0), vec2f(), frame.size));
  let high = vec2i(clamp(ceil(place + max(radius, 0.5)), vec2f(), frame.size));
  for (var y = low.y; y < high.y; y++) {
    for (var x = low.x; x < high.x; x++) {
      let pixel = vec2i(x, y);
      let covered = coverage(distance(vec2f(pixel) + 0.5, place), radius);
      if covered >= 1.0 {
        atomicMax(&layers[word_at(SOLID, pixel)], key);
      } else if covered > 0.03 {
        atomicMax(&layers[word_at(FRINGE, pixel)], key);
        atomicAdd(&layers[word_at(COVER, pixel)], u32(covered * WHOLE));
      }
    }
  }
}

// Returns the length of the part that is on the canvas.
fn mark_line(layer: u32, one: vec2f, other: vec2f) -> f32 {
  // The line is walked along its longer axis, which the swizzles make x.
  let steep = abs(other.y - one.y) > abs(other.x - one.x);
  let a = select(one, one.yx, steep) - 0.5;
  let b = select(other, other.yx, steep) - 0.5;
  let size = select(frame.size, frame.size.yx, steep);
  if abs(b.x - a.x) < 1e-3 || max(a.y, b.y) < -1.0 || min(a.y, b.y) > size.y { return 0.0; }
  let slope = (b.y - a.y) / (b.x - a.x);
  var first = max(min(a.x, b.x), 0.0);
  var last = min(max(a.x, b.x), size.x - 1.0);
  if abs(slope) > 1e-6 {
    let crossings = a.x + (vec2f(-1.0, size.y) - a.y) / slope;
    first = max(first, min(crossings.x, crossings.y));
    last = min(last, max(crossings.x, crossings.y));
  }
  if first > last { return 0.0; }
  let weight = WHOLE * sqrt(1.0 + slope * slope);
  for (var x = i32(ceil(first)); x <= i32(last); x++) {
    let y = a.y + slope * (f32(x) - a.x);
    let below = i32(floor(y));
    for (var side = 0; side < 2; side++) {
      let pixel = vec2i(x, below + side);
      if pixel.y >= 0 && pixel.y < i32(size.y) {
        atomicAdd(&layers[word_at(layer, select(pixel, pixel.yx, steep))], u32(weight * (1.0 - abs(f32(pixel.y) - y))));
      }
    }
  }
  return last - first;
}

@compute @workgroup_size(THREADS)
fn mark_nodes(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
  let node = thread_of(id, groups);
  if node >= frame.nodes { return; }
  let position = bodies[node].xy;
  let sides = vec4f(position, -position);
  for (var side = 0; side < 4; side++) {
    let bits = ordered(sides[side]);
    if atomicLoad(&findings.bounds[side]) < bits { atomicMax(&findings.bounds[side], bits); }
  }
  if node == frame.selected { findings.selected_position = position; }
  let in_group = frame.group == NONE || frame.group == styles[node].group;
  mark_disc(node, select(node == frame.selected, in_group, frame.selected == NONE));
}

// The arcs are dealt into slices, each with one arc of every run of 2^SLICE_BITS. So any range of
// slices is an even sample of the graph.
@compute @workgroup_size(THREADS)
fn mark_edges(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
  let thread = thread_of(id, groups);
  let run = thread / frame.slices;
  let within = (reverseBits(frame.first_slice + thread % frame.slices) + run * 0x9e3779b1u) >> (32u - SLICE_BITS);
  let arc = (run << SLICE_BITS) + within;
  // An edge has an arc each way, and only one of them is drawn.
  if arc >= frame.arcs || rows[arc] >= columns[arc] { return; }
  let drawn = mark_line(EDGES, place_of(rows[arc]), place_of(columns[arc]));
  if arc % 16u == 0u && drawn > 0.0 { atomicAdd(&findings.ink, u32(drawn / 4.0 + 0.5)); }
}

@compute @workgroup_size(THREADS)
fn mark_neighbours(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
  let thread = thread_of(id, groups);
  if thread >= frame.neighbours { return; }
  let node = columns[frame.first_neighbour + thread];
  mark_line(LIT_EDGES, place_of(frame.selected), place_of(node));
  mark_disc(node, true);
}

fn key_near_pointer(offset: vec2i) -> u32 {
  let place = frame.pointer + vec2f(offset);
  if !on_canvas(place) { return 0u; }
  return max(atomicLoad(&layers[word_at(SOLID, vec2i(place))]), atomicLoad(&layers[word_at(FRINGE, vec2i(place))]));
}

var<workgroup> nearest: atomic<u32>;

// Finds the marked pixel that is nearest to the pointer, with a preference for lit nodes.
@compute @workgroup_size(THREADS)
fn pick(@builtin(local_invocation_index) lane: u32) {
  let reach = i32(frame.reach);
  let side = 2 * reach + 1;
  for (var at = i32(lane); at < side * side; at += i32(THREADS)) {
    let offset = vec2i(at % side, at / side) - reach;
    let key = key_near_pointer(offset);
    let nearness = u32(2 * reach * reach + 1 - dot(offset, offset));
    if key != 0u { atomicMax(&nearest, (key & LIT) | (nearness << 15u) | u32(at)); }
  }
  workgroupBarrier();
  if lane != 0u { return; }
  let best = atomicLoad(&nearest);
  findings.picked = NONE;
  if best == 0u { return; }
  let at = i32(best & 0x7fffu);
  let key = key_near_pointer(vec2i(at % side, at / side) - reach);
  let node = node_of(key);
  findings.picked = node;
  findings.picked_position = bodies[node].xy;
  findings.picked_radius = radius_of(node, key >= LIT);
}

var<workgroup> wanted: array<vec4f, THREADS>;

// Puts each label beside its node. A label that an earlier one would overlap gets an empty box.
@compute @workgroup_size(THREADS)
fn place_labels(@builtin(local_invocation_index) lane: u32) {
  if lane < frame.labels {
    let label = labels[lane];
    let place = place_of(label.node);
    let radius = radius_of(label.node, true);
    let size = vec2f(f32(label.width), frame.label_height);
    let fits = place.x + radius + size.x < frame.size.x;
    let corner = round(place + vec2f(select(-radius - size.x, radius, fits), -size.y / 2.0));
    if on_canvas(place) { wanted[lane] = vec4f(corner, corner + size); }
  }
  workgroupBarrier();
  if lane != 0u { return; }
  for (var i = 0u; i < frame.labels; i++) {
    for (var earlier = 0u; earlier < i; earlier++) {
      if all(max(wanted[i].xy, wanted[earlier].xy) < min(wanted[i].zw, wanted[earlier].zw)) { wanted[i] = vec4f(); }
    }
    boxes[i] = wanted[i];
  }
}
