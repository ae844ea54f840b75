struct Parameters { count: u32, tiles: u32 }

@group(0) @binding(0) var<uniform> parameters: Parameters;
@group(0) @binding(1) var<storage, read> input: array<u32>;
@group(0) @binding(2) var<storage, read_write> output: array<u32>;
{% if not sums_only %}
@group(0) @binding(3) var<storage, read> offsets: array<u32>;
@group(0) @binding(4) var<storage, read_write> total: u32;
{% endif %}

const THREADS = {{ threads }}u;
var<workgroup> sums: array<u32, THREADS>;

fn load(i: u32) -> u32 {
  if i >= parameters.count { return 0u; }
  return input[i];
}

fn workgroup_inclusive_sum(lane: u32, value: u32) -> u32 {
  var sum = value;
  for (var distance = 1u; distance < THREADS; distance *= 2u) {
    sums[lane] = sum;
    workgroupBarrier();
    if lane >= distance { sum += sums[lane - distance]; }
    workgroupBarrier();
  }
  return sum;
}

@compute @workgroup_size(THREADS)
fn main({{ builtins }}) {
  let tile = group_index(id, groups);
  if tile >= parameters.tiles { return; }
  let first = (tile * THREADS + lane) * {{ items }}u;

  let before0 = 0u;
  {% for i in range(items) %}
  let before{{ i + 1 }} = before{{ i }} + load(first + {{ i }}u);
  {% endfor %}
  let through = workgroup_inclusive_sum(lane, before{{ items }});

  {% if sums_only %}
  if lane == THREADS - 1u { output[tile] = through; }
  {% else %}
  let offset = offsets[tile] + through - before{{ items }};
  {% for i in range(items) %}
  if first + {{ i }}u < parameters.count { output[first + {{ i }}u] = offset + before{{ i }}; }
  {% endfor %}
  if tile == parameters.tiles - 1u && lane == THREADS - 1u { total = offsets[tile] + through; }
  {% endif %}
}
