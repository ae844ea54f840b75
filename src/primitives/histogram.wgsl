// Each workgroup counts many tiles into bins of its own, and adds those to the output at the end. With
// more bins than workgroup memory holds, it counts straight into the output.
struct Parameters {
  count: u32, bins: u32, lower: u32, scale: u32, bulk_tiles: u32, rest_skip: u32, output_skip: u32,
}

@group(0) @binding(0) var<uniform> parameters: Parameters;
@group(0) @binding(1) var<storage, read> input_bulk: array<vec4u>;
@group(0) @binding(2) var<storage, read> input_rest: array<u32>;
@group(0) @binding(3) var<storage, read_write> output: array<atomic<u32>>;

const THREADS = {{ threads }}u;
const TILE_WORDS = THREADS * {{ items }}u * 4u;
const NOWHERE = 0xffffffffu;

fn bin_of(bits: u32) -> u32 {
  {% if type == "f32" %}
  // NaN is detected from its bits, since a compiler may assume that comparisons never see NaN.
  let value = bitcast<f32>(bits);
  let lower = bitcast<f32>(parameters.lower);
  let inside = (bits & 0x7fffffffu) < 0x7f800000u && value >= lower;
  return select(NOWHERE, u32((value - lower) * bitcast<f32>(parameters.scale)), inside);
  {% else %}
  let inside = bitcast<{{ type }}>(bits) >= bitcast<{{ type }}>(parameters.lower);
  return select(NOWHERE, (bits - parameters.lower) {% if divides %}/{% else %}>>{% endif %} parameters.scale, inside);
  {% endif %}
}

{% if local_bins > 0 %}
// One extra bin takes the values that are out of range, which saves a branch.
var<workgroup> counts: array<atomic<u32>, {{ local_bins + 1 }}>;

fn count(bits: u32) {
  atomicAdd(&counts[min(bin_of(bits), {{ local_bins }}u)], 1u);
}
{% else %}
fn count(bits: u32) {
  let bin = bin_of(bits);
  if bin < parameters.bins { atomicAdd(&output[parameters.output_skip + bin], 1u); }
}
{% endif %}

@compute @workgroup_size(THREADS)
fn main({{ builtins }}) {
  {% if local_bins > 0 %}
  for (var bin = lane; bin < parameters.bins; bin += THREADS) { atomicStore(&counts[bin], 0u); }
  workgroupBarrier();
  {% endif %}
  let whole_tiles = min(parameters.bulk_tiles, parameters.count / TILE_WORDS);
  for (var tile = id.x; tile < whole_tiles; tile += groups.x) {
    {% for i in range(items) %}
    let v{{ i }} = input_bulk[(tile * {{ items }}u + {{ i }}u) * THREADS + lane];
    {% endfor %}
    {% for i in range(items) %}
    count(v{{ i }}.x); count(v{{ i }}.y); count(v{{ i }}.z); count(v{{ i }}.w);
    {% endfor %}
  }
  let bulk_words = parameters.bulk_tiles * TILE_WORDS;
  for (var i = whole_tiles * TILE_WORDS + id.x * THREADS + lane; i < parameters.count; i += groups.x * THREADS) {
    if i < bulk_words { count(input_bulk[i / 4u][i % 4u]); } else { count(input_rest[parameters.rest_skip + i - bulk_words]); }
  }
  {% if local_bins > 0 %}
  workgroupBarrier();
  for (var bin = lane; bin < parameters.bins; bin += THREADS) {
    let found = atomicLoad(&counts[bin]);
    if found > 0u { atomicAdd(&output[parameters.output_skip + bin], found); }
  }
  {% endif %}
}
