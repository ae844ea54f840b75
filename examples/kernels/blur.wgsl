// Averages each texel with those within `radius` of it in both directions. The edges are extended.
@group(0) @binding(0) var source: texture_2d<f32>;
@group(0) @binding(1) var smooth_edges: sampler;
// No entry point uses both of these, so they can share a binding.
@group(1) @binding(0) var halfway: texture_storage_2d<rgba16float, write>;
@group(1) @binding(0) var blurred: texture_storage_2d<rgba8unorm, write>;

override tile_width = 8u;
override tile_height = 8u;
override paired = false;

const radius = 4;
const taps = f32(2 * radius + 1);

fn fetch(at: vec2f) -> vec4f {
  return textureSampleLevel(source, smooth_edges, (at + 0.5) / vec2f(textureDimensions(source)), 0.0);
}

fn average(centre: vec2f, direction: vec2f) -> vec4f {
  var sum = fetch(centre);
  for (var i = 1; i <= radius; i += select(1, 2, paired)) {
    // Halfway between two texels, the sampler gives their mean.
    let reach = direction * (f32(i) + select(0.0, 0.5, paired));
    sum += (fetch(centre - reach) + fetch(centre + reach)) * select(1.0, 2.0, paired);
  }
  return sum / taps;
}

@compute @workgroup_size(tile_width, tile_height)
fn along_rows(@builtin(global_invocation_id) id: vec3u) {
  if any(id.xy >= textureDimensions(source)) { return; }
  textureStore(halfway, id.xy, average(vec2f(id.xy), vec2f(1.0, 0.0)));
}

@compute @workgroup_size(tile_width, tile_height)
fn down_columns(@builtin(global_invocation_id) id: vec3u) {
  if any(id.xy >= textureDimensions(source)) { return; }
  textureStore(blurred, id.xy, average(vec2f(id.xy), vec2f(0.0, 1.0)));
}

@compute @workgroup_size(8, 8)
fn plain(@builtin(global_invocation_id) id: vec3u) {
  let size = textureDimensions(source);
  if any(id.xy >= size) { return; }
  var sum = vec4f();
  for (var y = -radius; y <= radius; y++) {
    for (var x = -radius; x <= radius; x++) {
      sum += textureLoad(source, clamp(vec2i(id.xy) + vec2i(x, y), vec2i(), vec2i(size) - 1), 0);
    }
  }
  textureStore(blurred, id.xy, sum / (taps * taps));
}
