// Clears or copies words in a dispatch, which needs no copy usage and does not end the compute pass.
struct Parameters { count: u32, output_skip: u32, input_skip: u32 }

@group(0) @binding(0) var<uniform> parameters: Parameters;
@group(0) @binding(1) var<storage, read_write> output: array<u32>;
{% if copies %}
@group(0) @binding(2) var<storage, read> input: array<u32>;
{% endif %}

@compute @workgroup_size(256)
fn main({{ builtins }}) {
  let first = group_index(id, groups) * 1024u + lane;
  {% for i in range(4) %}
  let v{{ i }} = {% if copies %}input[parameters.input_skip + min(first + {{ i * 256 }}u, parameters.count - 1u)]{% else %}0u{% endif %};
  {% endfor %}
  {% for i in range(4) %}
  if first + {{ i * 256 }}u < parameters.count { output[parameters.output_skip + first + {{ i * 256 }}u] = v{{ i }}; }
  {% endfor %}
}
