// Incompressible words that repeat with a prime period, so that the host can check any amount.
fn pattern(seed: u32, index: u32) -> vec4u {
  var h = (index % 65521u + seed) * 0x9e3779b1u;
  h = (h ^ (h >> 15u)) * 0x2c1b3c6du;
  h = h ^ (h >> 13u);
  return h * vec4u(0x297a2d39u, 0x85ebca6bu, 0xc2b2ae35u, 0x27d4eb2fu);
}
