// One subgroup adds up `steps` products of fragments, once for each way of laying out the left
// operand, the right operand and the result. Each step's fragments are in `words` twice: by rows, and
// then by columns. Every fragment takes ROOM words, and every row or column of it LINE words.
struct Parameters { steps: u32 }

const ROOM = {{ room }}u;
const LINE = {{ line }}u;
// The same for the output, in sums.
const SIDE = {{ side }}u;

@group(0) @binding(0) var<uniform> parameters: Parameters;
@group(0) @binding(1) var<storage, read_write> output: array<Sum>;
@group(0) @binding(2) var<storage, read> words: array<u32>;

@compute @workgroup_size({{ threads }})
fn main(@builtin(subgroup_id) subgroup: u32) {
  if subgroup > 0u { return; }
  {% for i in range(4) %}
  var c{{ i }}: Sums;
  {% endfor %}
  for (var step = 0u; step < parameters.steps; step++) {
    let first = step * 4u * ROOM;
    let a0 = {{ left_by_rows }}(&words, first, LINE);
    let a1 = {{ left_by_columns }}(&words, first + ROOM, LINE);
    let b0 = {{ right_by_rows }}(&words, first + 2u * ROOM, LINE);
    let b1 = {{ right_by_columns }}(&words, first + 3u * ROOM, LINE);
    c0 = multiply_add(a0, b0, c0);
    c1 = multiply_add(a0, b1, c1);
    c2 = multiply_add(a1, b0, c2);
    c3 = multiply_add(a1, b1, c3);
  }
  {% for i in range(4) %}
  {{ store_by_rows }}(&output, {{ 2 * i }}u * SIDE * SIDE, c{{ i }}, SIDE);
  {{ store_by_columns }}(&output, {{ 2 * i + 1 }}u * SIDE * SIDE, c{{ i }}, SIDE);
  {% endfor %}
}
