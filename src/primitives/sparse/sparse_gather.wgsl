// Fetches the element of x for each entry of one bin. The bin's part of x is in workgroup memory, and the
// entries and their elements are read and written in order.
struct Parameters { tasks: u32, x_skip: u32, last_column: u32 }

@group(0) @binding(0) var<uniform> parameters: Parameters;
@group(0) @binding(1) var<storage, read_write> gathered: array<vec4f>;
// The bin's first column, and the first and the end of the vectors to fill.
@group(0) @binding(2) var<storage, read> tasks: array<vec4u>;
// Each entry's column within its bin, in 16 bits.
@group(0) @binding(3) var<storage, read> columns: array<vec2u>;
@group(0) @binding(4) var<storage, read> x: array<f32>;

const THREADS = {{ threads }}u;
var<workgroup> part: array<f32, {{ bin_columns }}>;

@compute @workgroup_size(THREADS)
fn main({{ builtins }}) {
  let group = group_index(id, groups);
  if group >= parameters.tasks { return; }
  let task = tasks[group];
  {% for i in range(loads) %}
  let x{{ i }} = x[parameters.x_skip + min(task.x + {{ i }}u * THREADS + lane, parameters.last_column)];
  {% endfor %}
  {% for i in range(loads) %}
  part[{{ i }}u * THREADS + lane] = x{{ i }};
  {% endfor %}
  workgroupBarrier();
  for (var first = task.y + lane; first < task.z; first += {{ items }}u * THREADS) {
    // Past the end, a thread takes its first vector again.
    {% for i in range(items) %}
    let at{{ i }} = select(first, first + {{ i }}u * THREADS, first + {{ i }}u * THREADS < task.z);
    let four{{ i }} = columns[at{{ i }}];
    {% endfor %}
    {% for i in range(items) %}
    gathered[at{{ i }}] = vec4(part[four{{ i }}.x & 0xffffu], part[four{{ i }}.x >> 16u], part[four{{ i }}.y & 0xffffu], part[four{{ i }}.y >> 16u]);
    {% endfor %}
  }
}
