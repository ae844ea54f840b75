// What the kernels that read cells share. See searches.hpp.

// A cell's mark is its distance: a number of arcs, or the bits of a float. Until the cell is reached,
// the mark says whether the node has so many arcs that a whole workgroup takes it.
const UNREACHED = 0xfffffffeu;
const UNREACHED_HUB = 0xffffffffu;

{% if default(follows_arcs, false) %}
fn further(mark: u32, arc: u32) -> u32 {
  {% if weighted %}
  // Even a weight that is lost in rounding makes a path longer, so shortest paths have no cycles.
  return max(bitcast<u32>(bitcast<f32>(mark) + weights[arc]), mark + 1u);
  {% else %}
  return mark + 1u;
  {% endif %}
}

// Whether the arc between cells with these marks lies on a shortest path.
fn is_tight(start: u32, end: u32, arc: u32) -> bool { return start < UNREACHED && further(start, arc) == end; }
{% endif %}

// A number of paths is `fraction` × 2^`exponent`. A 70×70 grid already has more than a float holds.
struct Count { fraction: f32, exponent: i32 }

fn count_of(words: vec2u) -> Count { return Count(bitcast<f32>(words.x), bitcast<i32>(words.y)); }
fn words_of(count: Count) -> vec2u { return vec2u(bitcast<u32>(count.fraction), bitcast<u32>(count.exponent)); }
fn power_of_two(exponent: i32) -> f32 { return bitcast<f32>(u32(clamp(exponent, -127, 127) + 127) << 23u); }

fn plus(a: Count, b: Count) -> Count {
  let exponent = max(a.exponent, b.exponent);
  return Count(a.fraction * power_of_two(a.exponent - exponent) + b.fraction * power_of_two(b.exponent - exponent), exponent);
}

fn normalized(count: Count) -> Count {
  let excess = i32(bitcast<u32>(count.fraction) >> 23u) - 127;
  return Count(count.fraction * power_of_two(-excess), count.exponent + excess);
}
