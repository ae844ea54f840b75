// Incompressible words that repeat with a prime period, so that the host can check any amount.
fn pattern(seed: u32, index: u32) -> vec4u {
  var h = (index % PATTERN_PERIOD + seed) * 0x9e3779b1u;
  h = (h ^ (h >> 15u)) * 0x2c1b3c6du;
  h = h ^ (h >> 13u);
  return h * vec4u(0x297a2d39u, 0x85ebca6bu, 0xc2b2ae35u, 0x27d4eb2fu);
}

fn sum_of(v: vec4u) -> u32 {
  return v.x + v.y + v.z + v.w;
}

var<workgroup> workgroup_total: atomic<u32>;

// Only lane 0 gets the sum.
fn workgroup_sum(lane: u32, value: u32) -> u32 {
  if lane == 0u { atomicStore(&workgroup_total, 0u); }
  workgroupBarrier();
  atomicAdd(&workgroup_total, value);
  workgroupBarrier();
  if lane != 0u { return 0u; }
  return atomicLoad(&workgroup_total);
}
