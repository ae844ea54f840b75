// Each workgroup sums a square of 32 by 32 texels.
struct Parameters { tiles: u32, tiles_across: u32 }

@group(0) @binding(0) var<uniform> parameters: Parameters;
@group(0) @binding(1) var<storage, read_write> sums: array<u32>;
@group(0) @binding(2) var image: texture_2d<u32>;

{{ helpers }}
@compute @workgroup_size(128)
fn main({{ builtins }}) {
  let tile = group_index(id, groups);
  if tile >= parameters.tiles { return; }
  let corner = vec2(tile % parameters.tiles_across, tile / parameters.tiles_across) * 32u;
  let first = corner + vec2(lane % 16u, lane / 16u);

  var v = vec4u();
  {% for y in range(4) %}
  {% for x in range(2) %}
  v += textureLoad(image, first + vec2({{ x * 16 }}u, {{ y * 8 }}u), 0);
  {% endfor %}
  {% endfor %}
  let sum = workgroup_sum(lane, sum_of(v));
  if lane == 0u { sums[tile] = sum; }
}
