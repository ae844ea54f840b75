// What the layout's kernels share. A body is a position and then a mass.
alias V = vec{{ dimensions }}f;

// Added to each squared distance, so that a node's own term is 0 and not NaN.
const SOFTENING = 1e-12;

fn place_of(body: vec4f) -> V { return body.{% if dimensions == 2 %}xy{% else %}xyz{% endif %}; }

fn softened_square(d: V, by: f32) -> f32 {
  return fma(d.x, d.x, fma(d.y, d.y, {% if dimensions == 3 %}fma(d.z, d.z, by){% else %}by{% endif %}));
}

fn packed(v: V, last: f32) -> vec4f { return vec4f(v, {% if dimensions == 2 %}0.0, {% endif %}last); }

// The push that node j gives node i when both are at the same point. It has unit length, and is
// opposite to the push that i gives j.
fn nudge(i: u32, j: u32) -> V {
  var bits = (min(i, j) * 0x9e3779b1u) ^ (max(i, j) * 0x85ebca6bu);
  bits = (bits ^ (bits >> 15u)) * 0xc2b2ae35u;
  let direction = vec4f((vec4u(bits) >> vec4u(22u, 12u, 2u, 0u)) & vec4u(1023u)) - 511.5;
  return normalize(place_of(direction)) * (f32(i > j) - f32(i < j));
}
