// A sparse product is a segmented sum, in which a row is a segment and its values are weights times
// elements of x. This is the input and the output of segment_tiles.wgsl and segment_carries.wgsl for it.
// `source` says where a tile finds its elements of x:
//
//   direct    in x itself
//   gathered  in the array that sparse_gather.wgsl has just filled
//   none      nowhere, in the kernel that joins long rows
//   rows      in x, for spmv_rows.wgsl, which has no tiles
struct Parameters {
  tiles: u32, record_words: u32, offsets_skip: u32, bins: u32,
  alpha: f32, beta: f32, uniform_p: f32, has_p: u32, has_dangling: u32, output_scale: f32,
  output_skip: u32, p_skip: u32, dangling_skip: u32, columns_skip: u32, weights_skip: u32, x_skip: u32,
}

@group(0) @binding(3) var<storage, read_write> output: array<f32>;
@group(0) @binding(4) var<storage, read> personalization: array<f32>;
@group(0) @binding(5) var<storage, read> dangling: array<f32>;

fn finish(row: u32, sum: f32) {
  var p = parameters.uniform_p;
  if parameters.has_p != 0u { p = personalization[parameters.p_skip + row]; }
  var total = sum;
  if parameters.has_dangling != 0u { total += dangling[parameters.dangling_skip] * p; }
  total = parameters.beta * p + parameters.alpha * total;
  if parameters.output_scale != 0.0 { total += parameters.output_scale * output[parameters.output_skip + row]; }
  output[parameters.output_skip + row] = total;
}

{% if source != "none" %}
// For `gathered`, these are the tile's entries as sparse_bins.wgsl has ordered them, and the gathered array.
@group(0) @binding(6) var<storage, read> columns: array<u32>;
@group(0) @binding(7) var<storage, read> x: array<f32>;
{% if weighted %}
@group(0) @binding(8) var<storage, read> weights: array<f32>;
{% endif %}

fn weight(index: u32) -> f32 {
  return {% if weighted %}weights[index]{% else %}1.0{% endif %};
}
{% endif %}

{% if source == "direct" %}
fn stage_values(tile: u32, lane: u32, entries: Stretch) {
  {% for i in range(items) %}
  let column{{ i }} = columns[index_of(parameters.columns_skip, entries, lane, {{ i }}u)];
  {% endfor %}
  {% for i in range(items) %}
  let product{{ i }} = weight(index_of(parameters.weights_skip, entries, lane, {{ i }}u)) * x[parameters.x_skip + column{{ i }}];
  {% endfor %}
  {% for i in range(items) %}
  stage({{ i }}u * THREADS + lane, product{{ i }});
  {% endfor %}
}
{% else if source == "gathered" %}
// The room first holds the tile's bin_starts, then its weights, and then its products.
fn stage_values(tile: u32, lane: u32, entries: Stretch) {
  {% for i in range(items) %}
  let entry{{ i }} = columns[tile * TILE + lane + {{ i }}u * THREADS];
  {% endfor %}
  {% for i in range(bin_loads) %}
  let bin_start{{ i }} = cut(tile, CUT_WORDS + min(lane + {{ i }}u * THREADS, parameters.bins));
  {% endfor %}
  {% for i in range(bin_loads) %}
  room[lane + {{ i }}u * THREADS] = bin_start{{ i }};
  {% endfor %}
  {% if weighted %}
  {% for i in range(items) %}
  let weight{{ i }} = weight(index_of(parameters.weights_skip, entries, lane, {{ i }}u));
  {% endfor %}
  {% endif %}
  workgroupBarrier();
  {% for i in range(items) %}
  let fetched{{ i }} = x[room[entry{{ i }} >> 16u] + lane + {{ i }}u * THREADS];
  {% endfor %}
  workgroupBarrier();
  {% if weighted %}
  {% for i in range(items) %}
  stage({{ i }}u * THREADS + lane, weight{{ i }});
  {% endfor %}
  workgroupBarrier();
  {% endif %}
  {% for i in range(items) %}
  let product{{ i }} = {% if weighted %}staged(entry{{ i }} & 0xffffu) * {% endif %}fetched{{ i }};
  {% endfor %}
  {% for i in range(items) %}
  stage(entry{{ i }} & 0xffffu, product{{ i }});
  {% endfor %}
}
{% endif %}
