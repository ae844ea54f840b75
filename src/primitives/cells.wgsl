{% for line in declarations %}
{{ line }}
{% endfor %}

@compute @workgroup_size({{ threads }})
fn gpuassay_main({{ builtins }}) {
  let group = id.y * groups.x + id.x;
  let index = group * {{ threads }}u + lane;
  if index < arrayLength(&gpuassay_output) { gpuassay_output[index] = gpuassay_cell({{ cell }}); }
}
