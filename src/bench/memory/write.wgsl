// Each workgroup writes one tile, 16 bytes a thread at a time, with neighbouring threads on
// neighbouring addresses.
struct Parameters { tiles: u32, seed: u32 }

@group(0) @binding(0) var<uniform> parameters: Parameters;
@group(0) @binding(1) var<storage, read_write> output: array<vec4u>;
{% if copies %}
@group(0) @binding(2) var<storage, read> input: array<vec4u>;
{% else %}

{{ helpers }}
{% endif %}

@compute @workgroup_size({{ threads }})
fn main({{ builtins }}) {
  let tile = group_index(id, groups);
  if tile >= parameters.tiles { return; }
  let first = tile * {{ threads * items }}u + lane;

  {% for i in range(items) %}
  {% if copies %}
  let v{{ i }} = input[first + {{ i * threads }}u];
  {% else %}
  let v{{ i }} = pattern(parameters.seed, first + {{ i * threads }}u);
  {% endif %}
  {% endfor %}
  {% for i in range(items) %}
  output[first + {{ i * threads }}u] = v{{ i }};
  {% endfor %}
}
