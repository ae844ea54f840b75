// What the algorithms that work in rounds share.
const NONE = 0xffffffffu;

// Maps a float to a word of the same order, so that atomicMin and atomicMax can compare floats.
fn ordered(value: f32) -> u32 {
  let bits = bitcast<u32>(value);
  return select(bits | 0x80000000u, ~bits, bits >= 0x80000000u);
}

fn unordered(key: u32) -> f32 {
  return bitcast<f32>(select(~key, key & 0x7fffffffu, key >= 0x80000000u));
}

{% if default(sets_grid, false) %}
// The grid may get a few workgroups more than `count`, since one dimension holds only 65,535.
fn set_grid(count: u32) {
  let rows = count / 65535u + 1u;
  grid[0] = (count + rows - 1u) / rows;
  grid[1] = rows;
  grid[2] = 1u;
}
{% endif %}
