// Stores a float's four bytes as one texel, which is how a device with no float textures holds
// floats.
{% if stores %}
@group(0) @binding(1) var<storage, read> words: array<u32>;
@group(0) @binding(2) var image: texture_storage_2d<rgba8unorm, write>;
{% else %}
@group(0) @binding(1) var<storage, read_write> words: array<u32>;
@group(0) @binding(2) var image: texture_2d<f32>;
{% endif %}

@compute @workgroup_size(64)
fn main({{ builtins }}) {
  let i = group_index(id, groups) * 64u + lane;
  if i >= arrayLength(&words) { return; }
  let texel = vec2(i % {{ side }}u, i / {{ side }}u);
  {% if stores %}
  textureStore(image, texel, unpack4x8unorm(words[i]));
  {% else %}
  words[i] = pack4x8unorm(textureLoad(image, texel, 0));
  {% endif %}
}
