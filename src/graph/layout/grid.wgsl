// Approximate repulsion. Nodes are sorted by their cell in a very fine grid, along a Hilbert curve.
// Every eight consecutive nodes make a group, every eight groups make a larger group, and so on,
// which forms a pyramid. This pyramid follows the nodes however they clump, whereas a pyramid of
// fixed cells could have a whole giant component in a single cell.
{% if kernel == "cells" %}
const BITS = {{ 2 * half_bits }}u;

// A cell's place along the curve is found as in Skilling, "Programming the Hilbert curve" (2004).
fn visit(i: u32) {
  // Cells are evenly sized within three RMS radii. The rest of space is squeezed into a rim.
  let t = place_of(bodies[i] - centre[0]) / (3.0 * sqrt(spread[0].x) + 1e-20);
  let beyond = max(abs(t), V(1.0));
  let half = f32(1u << (BITS - 1u));
  let inside = clamp(t / beyond * (1.0 - 0.5 / beyond) * half, V(1.0 - half), V(half - 1.0));
  var x = vec{{ dimensions }}u(vec{{ dimensions }}i(inside) + i32(half));

  for (var bit = 1u << (BITS - 1u); bit > 1u; bit >>= 1u) {
    {% for axis in range(dimensions) %}
    let set{{ axis }} = (x[{{ axis }}] & bit) != 0u;
    let swap{{ axis }} = select((x[0] ^ x[{{ axis }}]) & (bit - 1u), 0u, set{{ axis }});
    x[0] ^= select(swap{{ axis }}, bit - 1u, set{{ axis }});
    x[{{ axis }}] ^= swap{{ axis }};
    {% endfor %}
  }
  {% for axis in range(dimensions - 1) %}
  x[{{ axis + 1 }}] ^= x[{{ axis }}];
  {% endfor %}
  var flips = x[{{ dimensions - 1 }}] >> 1u;
  {% for distance in [1, 2, 4, 8, 16] %}
  flips ^= flips >> {{ distance }}u;
  {% endfor %}

  var key = vec2u();
  {% for bit in range(half_bits) %}{% for axis in range(dimensions) %}
  key |= ((vec2u(x[{{ axis }}] ^ flips) >> vec2u({{ bit }}u, {{ bit + half_bits }}u)) & vec2u(1u)) << vec2u({{ bit * dimensions + dimensions - 1 - axis }}u);
  {% endfor %}{% endfor %}
  keys[i] = key.x;
  high_keys[i] = key.y;
  order[i] = i;
}

{% else if kernel == "high_keys" %}
fn visit(i: u32) { keys[i] = high_keys[order[i]]; }

{% else %}
// A group is opened, which means that its eight members are visited instead, for a node whose
// squared distance from the group is less than `reach`. In three dimensions a cloud of nodes pushes
// less than a point of the same mass would, and `blur` corrects for the difference.
struct Group { place: V, reach: f32, mass: f32, blur: f32 }

// Level 0 holds the nodes. Each level has half the slots of the level below, and unused slots have
// no mass.
fn level_start(level: u32) -> u32 { return p.room - (p.room >> level); }

{% if dimensions == 2 %}
fn load(at: u32) -> Group {
  let words = pyramid[at];
  return Group(words.xy, words.z, words.w, SOFTENING);
}
{% else %}
fn load(at: u32) -> Group {
  let words = pyramid[2u * at];
  let more = pyramid[2u * at + 1u];
  return Group(words.xyz, more.x, words.w, more.y + SOFTENING);
}
{% endif %}

{% if kernel != "walk" %}
fn store(at: u32, group: Group) {
  {% if dimensions == 2 %}
  pyramid[at] = vec4f(group.place, group.reach, group.mass);
  {% else %}
  pyramid[2u * at] = vec4f(group.place, group.mass);
  pyramid[2u * at + 1u] = vec4f(group.reach, group.blur, 0.0, 0.0);
  {% endif %}
}
{% endif %}

{% if kernel == "leaves" %}
fn visit(i: u32) {
  let body = bodies[order[i]];
  store(i, Group(place_of(body), 0.0, body.w, 0.0));
}

{% else if kernel == "merge" %}
// The error of treating a group as one body is about its variance divided by the squared distance.
// Heavy groups give most of the force and are few, so they are allowed less error. A stray member
// hardly shows in the variance, so the reach also covers the group's radius.
const REACH = 4.0;
const HEAVY_REACH = 48.0;
const RADIUS_REACH = 2.0;

// The variance and the radius of each group above level 0.
fn extent_index(at: u32) -> u32 { return at - level_start(1u); }

fn visit(i: u32) {
  let first = level_start(p.level - 1u) + 8u * i;
  {% for c in range(8) %}
  let child{{ c }} = load(first + {{ c }}u);
  {% endfor %}
  let mass = 0.0{% for c in range(8) %} + child{{ c }}.mass{% endfor %};
  let place = child0.place + (V(){% for c in range(8) %} + (child{{ c }}.place - child0.place) * child{{ c }}.mass{% endfor %}) / mass;
  var variance = 0.0;
  var radius = 0.0;
  {% for c in range(8) %}
  if child{{ c }}.mass > 0.0 {
    var own = vec4f();
    if p.level > 1u { own = extents[extent_index(first + {{ c }}u)]; }
    let apart = distance(child{{ c }}.place, place);
    variance += child{{ c }}.mass / mass * (own.x + apart * apart);
    radius = max(radius, own.y + apart);
  }
  {% endfor %}
  let at = level_start(p.level) + i;
  let share = mass / (centre[0].w * f32(p.nodes));
  let reach = max((REACH + HEAVY_REACH * sqrt(share)) * variance, RADIUS_REACH * radius * radius);
  extents[extent_index(at)] = vec4f(variance, radius, 0.0, 0.0);
  store(at, Group(place, reach, mass, variance / 3.0));
}

{% else %}
// A thread takes a few neighbouring nodes, and opens a group if any of them is near it. Neighbouring
// threads mostly load the same groups.
fn visit(thread: u32) {
  let i = thread * {{ items }}u;
  {% for t in range(items) %}
  let place{{ t }} = load(min(i + {{ t }}u, p.nodes - 1u)).place;
  var sum{{ t }} = V();
  {% endfor %}
  var level = p.top;
  var parent = 0u;
  // For each level above, eight bits for the groups that are still to be opened.
  var pending = vec2u();
  for (var opened = 0u; level <= p.top; opened++) {
    let first = level_start(level) + 8u * parent;
    let own = select(8u, (i >> (3u * level)) & 7u, level > 0u && (i >> (3u * level + 3u)) == parent);
    // The limit is ten times what a walk normally opens. Past the limit no group is opened for
    // being near, so that the walk ends.
    let distance_floor = select(0.0, 3e38, opened > 2048u);
    var open = 0u;
    {% for c in range(8) %}
    let group{{ c }} = load(first + {{ c }}u);
    {% endfor %}
    {% for c in range(8) %}
    {
      var nearest = 3e38;
      {% for t in range(items) %}
      let d{{ t }} = place{{ t }} - group{{ c }}.place;
      let square{{ t }} = softened_square(d{{ t }}, group{{ c }}.blur);
      nearest = min(nearest, square{{ t }});
      {% endfor %}
      let opens = max(nearest, distance_floor) < group{{ c }}.reach || own == {{ c }}u;
      open |= u32(opens) << {{ c }}u;
      let mass = select(group{{ c }}.mass, 0.0, opens);
      {% for t in range(items) %}
      sum{{ t }} += d{{ t }} * (mass / square{{ t }});
      {% endfor %}
    }
    {% endfor %}

    if open == 0u {
      if all(pending == vec2u()) { break; }
      let skipped = select(firstTrailingBit(pending.x), 32u + firstTrailingBit(pending.y), pending.x == 0u) / 8u;
      let rest = shifted_down(pending, skipped);
      open = rest.x & 255u;
      pending = shifted_down(rest, 1u);
      level += skipped + 1u;
      parent >>= 3u * skipped + 3u;
    }
    pending = vec2u((pending.x << 8u) | (open & (open - 1u)), (pending.y << 8u) | (pending.x >> 24u));
    parent = 8u * parent + firstTrailingBit(open);
    level--;
  }

  {% for t in range(items) %}
  if i + {{ t }}u < p.nodes { finish(i + {{ t }}u, place{{ t }}, sum{{ t }}); }
  {% endfor %}
}

fn finish(i: u32, place: V, pushes: V) {
  var sum = pushes;
  // Nodes at one point are neighbours in the order.
  for (var j = max(i, 2u) - 2u; j < min(i + 3u, p.nodes); j++) {
    let other = load(j);
    if j != i && all(other.place == place) { sum += nudge(order[i], order[j]) * other.mass; }
  }
  field[order[i]] = packed(sum, 0.0);
}

fn shifted_down(bits: vec2u, bytes: u32) -> vec2u {
  let by = 8u * bytes % 32u;
  let near = vec2u((bits.x >> by) | ((bits.y << 1u) << (31u - by)), bits.y >> by);
  return select(near, vec2u(near.y, 0u), bytes >= 4u);
}
{% endif %}
{% endif %}
