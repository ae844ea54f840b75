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

fn weight(entry: u32) -> f32 {
  return {% if weighted %}weights[parameters.weights_skip + entry]{% else %}1.0{% endif %};
}
{% endif %}

{% if source == "direct" or source == "gathered" %}
{% if source == "gathered" %}
// For each bin, where the gathered array has this tile's entries, less their place in the tile's order.
var<workgroup> bin_starts: array<u32, {{ most_bins }}>;
{% endif %}

fn stage_values(tile: u32, lane: u32, entries: Stretch) {
  // Threads past the end take the last entry again, so that all loads are issued with no branch. A tile of
  // empty rows takes an entry before its own, and does not use the product.
  let last = max(entries.first + entries.count, 1u) - 1u;
  {% for i in range(items) %}
  let entry{{ i }} = min(entries.first + {{ i }}u * THREADS + lane, last);
  let column{{ i }} = columns[parameters.columns_skip + entry{{ i }}];
  {% endfor %}
  {% if source == "gathered" %}
  for (var bin = lane; bin < parameters.bins; bin += THREADS) { bin_starts[bin] = cut(tile, CUT_WORDS + bin); }
  workgroupBarrier();
  {% for i in range(items) %}
  let fetched{{ i }} = x[bin_starts[column{{ i }} >> 16u] + entry{{ i }}];
  {% endfor %}
  {% for i in range(items) %}
  let weight{{ i }} = weight(entry{{ i }});
  {% endfor %}
  {% for i in range(items) %}
  room[column{{ i }} & 0xffffu] = fetched{{ i }};
  {% endfor %}
  workgroupBarrier();
  {% for i in range(items) %}
  let product{{ i }} = weight{{ i }} * room[{{ i }}u * THREADS + lane];
  {% endfor %}
  {% else %}
  {% for i in range(items) %}
  let product{{ i }} = weight(entry{{ i }}) * x[parameters.x_skip + column{{ i }}];
  {% endfor %}
  {% endif %}
  {% for i in range(items) %}
  room[{{ i }}u * THREADS + lane] = select(0.0, product{{ i }}, {{ i }}u * THREADS + lane < entries.count);
  {% endfor %}
}
{% endif %}
