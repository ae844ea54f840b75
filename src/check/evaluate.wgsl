{% if halves %}
enable f16;
{% endif %}
// The operands come from memory, so that no compiler can work the expression out ahead.
@group(0) @binding(1) var<storage, read_write> output: array<{% if half_result %}vec2<f16>{% else %}u32{% endif %}>;
@group(0) @binding(2) var<storage, read> first: array<u32>;
@group(0) @binding(3) var<storage, read> second: array<u32>;

@compute @workgroup_size(64)
fn main({{ builtins }}) {
  let i = group_index(id, groups) * 64u + lane;
  if i >= arrayLength(&output) { return; }
  let a = first[i];
  let b = second[i];
  let x = bitcast<f32>(a);
  let y = bitcast<f32>(b);
  let result = {% if half_result %}vec2({{ expression }}, 0h){% else %}bitcast<u32>({{ expression }}){% endif %};
  output[i] = result;
}
