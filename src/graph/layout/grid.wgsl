// Nodes are sorted by their cell in a very fine grid, along a Hilbert curve. Each eight in a row make
// a group, each eight groups a larger one, and so on up. So the pyramid follows the nodes however they
// clump, where one of fixed cells would have a whole giant component in a single cell.
{% if kernel == "cells" %}
const BITS = {{ 2 * half_bits }}u;

// A cell's place along the curve is found as in Skilling, "Programming the Hilbert curve" (2004).
fn visit(i: u32) {
  // Cells are even within three RMS radii. The rest of space is squeezed into a rim.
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
// A group is opened for a node whose squared distance is under its reach, which is this many times the
// variance of its mass. The error of taking a group whole is under the inverse of this.
const REACH = {{ reach }}.0;

struct Group { place: V, reach: f32, mass: f32 }

// Level 0 holds the nodes. Each level has half the room of the one below, with no mass in what is spare.
fn level_start(level: u32) -> u32 { return p.room - (p.room >> level); }

{% if dimensions == 2 %}
fn load(at: u32) -> Group {
  let words = pyramid[at];
  return Group(words.xy, words.z, words.w);
}
{% else %}
fn load(at: u32) -> Group {
  let words = pyramid[2u * at];
  return Group(words.xyz, pyramid[2u * at + 1u].x, words.w);
}
{% endif %}

{% if kernel != "walk" %}
fn store(at: u32, group: Group) {
  {% if dimensions == 2 %}
  pyramid[at] = vec4f(group.place, group.reach, group.mass);
  {% else %}
  pyramid[2u * at] = vec4f(group.place, group.mass);
  pyramid[2u * at + 1u] = vec4f(group.reach);
  {% endif %}
}
{% endif %}

{% if kernel == "leaves" %}
fn visit(i: u32) {
  let body = bodies[order[i]];
  store(i, Group(place_of(body), 0.0, body.w));
}

{% else if kernel == "merge" %}
fn visit(i: u32) {
  {% for c in range(8) %}
  let child{{ c }} = load(level_start(p.level - 1u) + 8u * i + {{ c }}u);
  {% endfor %}
  var whole = Group(child0.place, 0.0, 0.0{% for c in range(8) %} + child{{ c }}.mass{% endfor %});
  whole.place += (V(){% for c in range(8) %} + (child{{ c }}.place - child0.place) * child{{ c }}.mass{% endfor %}) / whole.mass;
  {% for c in range(8) %}
  let d{{ c }} = child{{ c }}.place - whole.place;
  whole.reach += child{{ c }}.mass / whole.mass * (child{{ c }}.reach + REACH * dot(d{{ c }}, d{{ c }}));
  {% endfor %}
  store(level_start(p.level) + i, whole);
}

{% else %}
// Neighbouring threads have neighbouring nodes, so they mostly load the same groups.
fn visit(i: u32) {
  let place = load(i).place;
  var sum = V();
  var level = p.top;
  var parent = 0u;
  // For each level above, eight bits for the groups that are still to be opened.
  var pending = vec2u();
  for (var opened = 0u; level <= p.top; opened++) {
    let first = level_start(level) + 8u * parent;
    let own = select(8u, (i >> (3u * level)) & 7u, level > 0u && (i >> (3u * level + 3u)) == parent);
    // Ten times what a walk takes. Past that, groups are taken whole so that it ends.
    let distance_floor = select(0.0, 3e38, opened > 2048u);
    var open = (1u << own) & 255u;
    {% for c in range(8) %}
    let group{{ c }} = load(first + {{ c }}u);
    {% endfor %}
    {% for c in range(8) %}
    let d{{ c }} = place - group{{ c }}.place;
    let square{{ c }} = dot(d{{ c }}, d{{ c }}) + SOFTENING;
    if square{{ c }} + distance_floor < group{{ c }}.reach || own == {{ c }}u {
      open |= {{ at([1, 2, 4, 8, 16, 32, 64, 128], c) }}u;
    } else {
      sum += d{{ c }} * (group{{ c }}.mass / square{{ c }});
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

  // Nodes at one point are neighbours in the order.
  for (var j = max(i, 2u) - 2u; j < min(i + 3u, p.count); j++) {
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
