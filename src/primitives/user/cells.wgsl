{% for line in declarations %}
{{ line }}
{% endfor %}

struct gpuassay_Parameters {
  count: u32,
  {% for name in names %}
  given{{ loop.index }}: {{ at(types, loop.index) }},
  {% endfor %}
}

@group(0) @binding({{ last_binding }}) var<uniform> gpuassay_parameters: gpuassay_Parameters;
{% for name in names %}
var<private> {{ name }}: {{ at(types, loop.index) }};
{% endfor %}

fn gpuassay_set_parameters() {
  {% for name in names %}
  {{ name }} = gpuassay_parameters.given{{ loop.index }};
  {% endfor %}
}

fn gpuassay_write(gpuassay_index: u32) {
  {{ output }}[gpuassay_index] = gpuassay_cell({{ cell }});
}

@compute @workgroup_size({{ threads }})
fn gpuassay_main({{ builtins }}) {
  gpuassay_set_parameters();
  let index = (id.y * groups.x + id.x) * {{ threads }}u + lane;
  if index < gpuassay_parameters.count { gpuassay_write(index); }
}
