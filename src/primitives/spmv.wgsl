// The kernels of a sparse product:
//   blocks     a workgroup loads the entries of some neighbouring rows together, then sums each row
//   pieces     a workgroup sums a piece of a row that is too long for a block
//   long_rows  a workgroup sums the pieces of one such row
//   plain      a thread sums a row by itself
struct Parameters {
  count: u32, alpha: f32, beta: f32, uniform_p: f32, has_p: u32, has_dangling: u32,
  output_skip: u32, p_skip: u32, dangling_skip: u32, offsets_skip: u32, columns_skip: u32,
  weights_skip: u32, x_skip: u32,
}

@group(0) @binding(0) var<uniform> parameters: Parameters;
{% for array in arrays %}
@group(0) @binding({{ loop.index1 }}) var<storage, {% if loop.is_first %}read_write{% else %}read{% endif %}> {{ array }};
{% endfor %}

alias T = f32;
fn combine(a: T, b: T) -> T { return a + b; }
fn identity() -> T { return 0.0; }

const THREADS = {{ threads }}u;
const CAPACITY = THREADS * {{ items }}u;
var<workgroup> products: array<f32, CAPACITY + CAPACITY / 32u>;

fn padded(entry: u32) -> u32 {
  return entry + entry / 32u;
}

{% if kernel != "long_rows" %}
fn weight(entry: u32) -> f32 {
  return {% if weighted %}weights[parameters.weights_skip + entry]{% else %}1.0{% endif %};
}
{% endif %}

{% if kernel != "pieces" %}
fn finish(row: u32, sum: f32) {
  var p = parameters.uniform_p;
  if parameters.has_p != 0u { p = personalization[parameters.p_skip + row]; }
  var total = sum;
  if parameters.has_dangling != 0u { total += dangling[parameters.dangling_skip] * p; }
  output[parameters.output_skip + row] = parameters.beta * p + parameters.alpha * total;
}
{% endif %}

{% if kernel == "blocks" %}
// Each aligned run of RUN products is summed ahead. A row adds up those sums where it can, which is
// faster and more accurate.
const RUN = 16u;
var<workgroup> runs: array<f32, CAPACITY / RUN>;

fn sum_of_row(begin: u32, end: u32) -> f32 {
  var sum = 0.0;
  var entry = begin;
  while entry < end {
    if entry % RUN == 0u && entry + RUN <= end {
      sum += runs[entry / RUN];
      entry += RUN;
    } else {
      sum += products[padded(entry)];
      entry++;
    }
  }
  return sum;
}
{% endif %}

@compute @workgroup_size(THREADS)
fn main({{ builtins }}) {
  let group = group_index(id, groups);
  {% if kernel == "plain" %}
  let row = group * THREADS + lane;
  if row >= parameters.count { return; }
  var sum = 0.0;
  let end = offsets[parameters.offsets_skip + row + 1u];
  for (var entry = offsets[parameters.offsets_skip + row]; entry < end; entry++) {
    sum += weight(entry) * x[parameters.x_skip + columns[parameters.columns_skip + entry]];
  }
  finish(row, sum);
  {% else %}
  if group >= parameters.count { return; }
  let task = tasks[group];
  {% endif %}

  {% if kernel == "blocks" or kernel == "pieces" %}
  // Threads past the end take the last entry again, so that all loads are issued with no branch.
  // A block of empty rows takes an entry before its own, and does not use the product.
  let last_entry = max(task.z + task.w, 1u) - 1u;
  {% for i in range(items) %}
  let entry{{ i }} = min(task.z + lane + {{ i }}u * THREADS, last_entry);
  let weight{{ i }} = weight(entry{{ i }});
  {% endfor %}
  {% if ordered %}
  // `columns` has the packed format that sparse_order.wgsl writes.
  let words = group * (CAPACITY + THREADS) + lane;
  let low_bits = columns[words + CAPACITY];
  {% for i in range(items) %}
  let word{{ i }} = columns[words + {{ i }}u * THREADS];
  {% endfor %}
  {% for i in range(items) %}
  let value{{ i }} = x[parameters.x_skip + word{{ i }} / CAPACITY * 16u + (low_bits >> {{ i * 4 }}u) % 16u];
  {% endfor %}
  {% for i in range(items) %}
  products[padded(word{{ i }} % CAPACITY)] = value{{ i }};
  {% endfor %}
  workgroupBarrier();
  {% for i in range(items) %}
  let product{{ i }} = weight{{ i }} * products[padded(lane) + padded({{ i }}u * THREADS)];
  {% endfor %}
  {% else %}
  {% for i in range(items) %}
  let product{{ i }} = weight{{ i }} * x[parameters.x_skip + columns[parameters.columns_skip + entry{{ i }}]];
  {% endfor %}
  {% endif %}
  {% endif %}

  {% if kernel == "blocks" %}
  {% for i in range(items) %}
  products[padded(lane) + padded({{ i }}u * THREADS)] = product{{ i }};
  {% endfor %}
  workgroupBarrier();
  if lane < CAPACITY / RUN {
    let first = padded(lane * RUN);
    runs[lane] = products[first]{% for i in range(15) %} + products[first + {{ i + 1 }}u]{% endfor %};
  }
  workgroupBarrier();
  for (var row = task.x + lane; row < task.x + task.y; row += THREADS) {
    let at = parameters.offsets_skip + row;
    finish(row, sum_of_row(offsets[at] - task.z, offsets[at + 1u] - task.z));
  }
  {% else if kernel == "pieces" %}
  var sum = 0.0;
  {% for i in range(items) %}
  sum += select(0.0, product{{ i }}, {{ i }}u * THREADS + lane < task.w);
  {% endfor %}
  let total = workgroup_scan(lane, sum).total;
  if lane == 0u { output[group] = total; }
  {% else if kernel == "long_rows" %}
  var sum = 0.0;
  for (var piece = lane; piece < task.w; piece += THREADS) { sum += piece_sums[task.z + piece]; }
  let total = workgroup_scan(lane, sum).total;
  if lane == 0u { finish(task.x, total); }
  {% endif %}
}
