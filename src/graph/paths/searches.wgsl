// The searches of searches.hpp. The queue fills from its front with ordinary cells, and from its
// back with hubs. `tails` holds both lengths. levels[0].x is the current level, and levels[1 + n]
// holds both lengths at the start of level n.
const GROUP = 64u;
const HUB_BIT = 0x80000000u;

{% if kernel == "start" %}
fn visit(cell: u32) {
  let node = cell % p.nodes;
  let is_hub = max(in_offsets[node + 1u] - in_offsets[node], out_offsets[node + 1u] - out_offsets[node]) > GROUP;
  marks[cell] = select(select(UNREACHED, UNREACHED_HUB, is_hub), 0u, sources[cell / p.nodes] == node);
  {% if weighted %}
  waiting[cell] = select(0u, HUB_BIT, is_hub);
  {% endif %}
}

{% else if kernel == "least" %}
// Flags a weight that is not positive.
fn visit(arc: u32) { if weights[arc] <= 0.0 { atomicStore(&changed[0], 1u); } }

{% else if kernel == "measure" or kernel == "expect" %}
// With weights, the distances are found first, by visiting every arc until none improves. Then each
// cell counts the cells just before it on its shortest paths.
fn visit(i: u32) {
  let arc = i % p.arcs;
  let first = i / p.arcs * p.nodes;
  let cell = first + rows[arc];
  let start = atomicLoad(&marks[first + columns[arc]]);
  {% if kernel == "measure" %}
  if start >= UNREACHED || further(start, arc) >= atomicLoad(&marks[cell]) { return; }
  atomicMin(&marks[cell], further(start, arc));
  if atomicLoad(&changed[0]) == 0u { atomicStore(&changed[0], 1u); }
  {% else %}
  if is_tight(start, atomicLoad(&marks[cell]), arc) { atomicAdd(&waiting[cell], 1u); }
  {% endif %}
}

{% else if kernel == "seed" %}
// The sources make level 0, and all count as hubs. A batch that is not full has NONE for the rest.
fn visit(i: u32) {
  var count = 0u;
  while count < p.width {
    if sources[count] == NONE { break; }
    queue[p.cells - 1u - count] = count * p.nodes + sources[count];
    count++;
  }
  tails[0] = 0u;
  tails[1] = count;
  levels[0] = vec2u(NONE, 0u);
  levels[1] = vec2u();
}

{% else if kernel == "rise" or kernel == "fall" %}
// Moves to the next or the previous level. levels[0].y is set once a level is empty.
fn visit(i: u32) {
  {% if kernel == "rise" %}
  if levels[0].y != 0u { return; }
  let level = levels[0].x + 1u;
  levels[level + 2u] = vec2u(tails[0], tails[1]);
  {% else %}
  let level = levels[0].x - 1u;
  {% endif %}
  let cells = levels[level + 2u] - levels[level + 1u];
  levels[0] = vec2u(level, u32(all(cells == vec2u())));
  set_grid(cells.y + (cells.x + GROUP - 1u) / GROUP);
}

{% else %}
// Visits the arcs of a level's cells. "discover" queues the next level, "count" adds up the paths
// to each cell, "explore" does both, and "depend" works back from the later levels. Each sum is made
// in a fixed order.
{% set discovers = kernel == "discover" or kernel == "explore" %}
{% set counts = kernel == "count" or kernel == "explore" %}
fn mark_of(cell: u32) -> u32 {
  return {% if discovers and not weighted %}atomicLoad(&marks[cell]){% else %}marks[cell]{% endif %};
}

{% if discovers %}
// A workgroup gathers the ordinary cells that it finds, and then queues them all at once.
const FOUND_ROOM = 256u;
var<workgroup> found: array<u32, FOUND_ROOM>;
var<workgroup> found_count: atomic<u32>;
var<workgroup> found_place: u32;

fn append(cell: u32, is_hub: bool) {
  if is_hub {
    queue[p.cells - 1u - atomicAdd(&tails[1], 1u)] = cell;
    return;
  }
  let at = atomicAdd(&found_count, 1u);
  if at < FOUND_ROOM { found[at] = cell; } else { queue[atomicAdd(&tails[0], 1u)] = cell; }
}

fn queue_found(lane: u32) {
  workgroupBarrier();
  let count = min(atomicLoad(&found_count), FOUND_ROOM);
  if lane == 0u && count > 0u { found_place = atomicAdd(&tails[0], count); }
  workgroupBarrier();
  for (var i = lane; i < count; i += GROUP) { queue[found_place + i] = found[i]; }
}
{% endif %}

fn sum_arcs(cell: u32, skip: u32, stride: u32) -> Count {
  let node = cell % p.nodes;
  let mark = mark_of(cell);
  let end = offsets[node + 1u];
  var sum = Count({% if kernel == "depend" %}0.0, count_of(paths[cell]).exponent{% endif %});
  for (var arc = offsets[node] + skip; arc < end; arc += stride) {
    let other = cell - node + columns[arc];
    let other_mark = mark_of(other);
    {% if discovers and weighted %}
    if is_tight(mark, other_mark, arc) {
      let before = atomicSub(&waiting[other], 1u);
      if (before & ~HUB_BIT) == 1u { append(other, before >= HUB_BIT); }
    }
    {% else if discovers %}
    if other_mark >= UNREACHED {
      if atomicMin(&marks[other], mark + 1u) >= UNREACHED { append(other, other_mark == UNREACHED_HUB); }
    }
    {% endif %}
    {% if counts %}
    if is_tight(other_mark, mark, arc) { sum = plus(sum, count_of(paths[other])); }
    {% else if kernel == "depend" %}
    if is_tight(mark, other_mark, arc) {
      let later = count_of(paths[other]);
      sum.fraction += later.fraction * power_of_two(sum.exponent - later.exponent);
    }
    {% endif %}
  }
  return sum;
}

{% if kernel != "discover" %}
var<workgroup> partials: array<Count, GROUP>;

fn store(cell: u32, sum: Count) {
  {% if counts %}
  paths[cell] = words_of(normalized(Count(select(sum.fraction, 1.0, levels[0].x == 0u), sum.exponent)));
  {% else %}
  // The cell's fraction becomes (1 + dependency) / fraction, which is all that earlier cells need.
  let fraction = count_of(paths[cell]).fraction;
  let dependency = fraction * sum.fraction;
  dependencies[cell] = dependency;
  paths[cell].x = bitcast<u32>((1.0 + dependency) / fraction);
  {% endif %}
}
{% endif %}

fn work(group: u32, lane: u32) {
  {% if discovers %}
  if lane == 0u { atomicStore(&found_count, 0u); }
  workgroupBarrier();
  {% endif %}
  let begin = levels[levels[0].x + 1u];
  let end = levels[levels[0].x + 2u];
  if begin.y + group < end.y {
    let cell = queue[p.cells - 1u - begin.y - group];
    var sum = sum_arcs(cell, lane, GROUP);
    {% if kernel != "discover" %}
    {% for stride in [8, 1] %}
    partials[lane] = sum;
    workgroupBarrier();
    if lane < {{ stride }}u { {% for k in range(7) %}sum = plus(sum, partials[lane + {{ (k + 1) * stride }}u]); {% endfor %} }
    workgroupBarrier();
    {% endfor %}
    if lane == 0u { store(cell, sum); }
    {% endif %}
  } else {
    let at = begin.x + (group - (end.y - begin.y)) * GROUP + lane;
    if at < end.x {
      let sum = sum_arcs(queue[at], 0u, 1u);
      {% if kernel != "discover" %}
      store(queue[at], sum);
      {% endif %}
    }
  }
  {% if discovers %}
  queue_found(lane);
  {% endif %}
}
{% endif %}
