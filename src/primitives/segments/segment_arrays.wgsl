// Plain arrays as the input and the output of segment_tiles.wgsl and segment_carries.wgsl.
// cut_segments.wgsl sets the first two parameters.
struct Parameters {
  tiles: u32, splits: u32, record_words: u32, offsets_skip: u32, identity: u32, input_skip: u32, output_skip: u32,
}

@group(0) @binding(3) var<storage, read_write> output: array<T>;

fn finish(segment: u32, total: T) {
  output[parameters.output_skip + segment] = total;
}

fn store_value(index: u32, value: T) {
  output[parameters.output_skip + index] = value;
}

{% if exists("items") %}
@group(0) @binding(4) var<storage, read> input: array<T>;

fn stage_values(tile: u32, lane: u32, values: Stretch) {
  // Threads past the end take the last value again, so that all loads are issued with no branch.
  let last = max(values.first + values.count, 1u) - 1u;
  {% for i in range(items) %}
  let x{{ i }} = input[parameters.input_skip + min(values.first + {{ i }}u * THREADS + lane, last)];
  {% endfor %}
  {% for i in range(items) %}
  room[{{ i }}u * THREADS + lane] = select(identity(), x{{ i }}, {{ i }}u * THREADS + lane < values.count);
  {% endfor %}
}
{% endif %}
