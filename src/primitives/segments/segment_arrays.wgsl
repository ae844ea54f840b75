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
  {% for i in range(items) %}
  let x{{ i }} = input[index_of(parameters.input_skip, values, lane, {{ i }}u)];
  {% endfor %}
  {% for i in range(items) %}
  stage({{ i }}u * THREADS + lane, x{{ i }});
  {% endfor %}
}
{% endif %}
