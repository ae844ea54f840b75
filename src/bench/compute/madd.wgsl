struct Parameters { a: f32, b: f32, c: f32, d: f32 }

@group(0) @binding(0) var<uniform> p: Parameters;
@group(0) @binding(1) var<storage, read_write> values: array<f32>;

@compute @workgroup_size({{ threads }})
fn main({{ builtins }}) {
  let i = group_index(id, groups) * {{ threads }}u + lane;
  if i >= arrayLength(&values) { return; }
  var x = values[i];
  {% for step in range(steps) %}
  {% if even(step) %}
  x = fma(x, p.a, p.b);
  {% else %}
  x = fma(x, p.c, p.d);
  {% endif %}
  {% endfor %}
  values[i] = x;
}
