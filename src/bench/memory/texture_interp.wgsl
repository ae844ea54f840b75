// Each thread sums bilinear samples along a diagonal, a quarter or three quarters of the way between
// texels. Neighbouring threads sample neighbouring texels.
struct Parameters { trips: u32, workgroups: u32, seed: u32, zero: u32 }

@group(0) @binding(0) var<uniform> parameters: Parameters;
@group(0) @binding(1) var<storage, read_write> output: array<vec4u>;
@group(0) @binding(2) var image: texture_2d<f32>;

const SIDE = {{ side }}.0;

{% if manual %}
fn bilinear(uv: vec2f) -> vec4f {
  let position = uv * SIDE - 0.5;
  let weight = fract(position);
  let low = vec2i(floor(position)) & vec2i({{ side - 1 }});
  let high = (low + 1) & vec2i({{ side - 1 }});
  let top = mix(textureLoad(image, low, 0), textureLoad(image, vec2(high.x, low.y), 0), weight.x);
  let bottom = mix(textureLoad(image, vec2(low.x, high.y), 0), textureLoad(image, high, 0), weight.x);
  return mix(top, bottom, weight.y);
}
{% else %}
@group(0) @binding(3) var filtering: sampler;

fn bilinear(uv: vec2f) -> vec4f {
  return textureSampleLevel(image, filtering, uv, 0.0);
}
{% endif %}

@compute @workgroup_size(256)
fn main({{ builtins }}) {
  let group = group_index(id, groups);
  if group >= parameters.workgroups { return; }
  var total = vec4u();
  for (var trip = 0u; trip < parameters.trips; trip++) {
    let corner = vec2(lane % 16u + trip % {{ side }}u, lane / 16u);
    let uv = (vec2f(corner) + vec2(0.75, 1.25)) / SIDE;
    var sum = vec4f();
    {% for i in range(samples) %}
    sum += bilinear(uv + vec2({{ i }}.0, {{ i * 2 }}.0) / SIDE);
    {% endfor %}
    total += vec4u(sum * 16.0 + 0.5);
  }
  output[group * 256u + lane] = total;
}
