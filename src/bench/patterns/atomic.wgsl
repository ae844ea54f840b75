// A histogram of 32 bins. Each bit of a bin's number is set one time in four, so bin 0 gets a quarter
// of all items.
struct Parameters { tiles: u32 }

@group(0) @binding(0) var<uniform> parameters: Parameters;
@group(0) @binding(1) var<storage, read_write> bins: array<atomic<u32>>;
@group(0) @binding(2) var<storage, read> input: array<vec4u>;
{% if local %}
var<workgroup> local_bins: array<atomic<u32>, 32>;
{% endif %}

fn count(word: u32, tile: u32) {
  let bin = (word >> 27u) & (word >> 22u);
  {% if local %}
  atomicAdd(&local_bins[bin], 1u);
  {% else %}
  atomicAdd(&bins[tile % {{ shards }}u * 32u + bin], 1u);
  {% endif %}
}

@compute @workgroup_size(256)
fn main({{ builtins }}) {
  let tile = group_index(id, groups);
  if tile >= parameters.tiles { return; }
  {% for i in range(items) %}
  let v{{ i }} = input[tile * {{ 256 * items }}u + {{ i * 256 }}u + lane];
  {% endfor %}
  {% if local %}
  if lane < 32u { atomicStore(&local_bins[lane], 0u); }
  workgroupBarrier();
  {% endif %}
  {% for i in range(items) %}
  count(v{{ i }}.x, tile); count(v{{ i }}.y, tile); count(v{{ i }}.z, tile); count(v{{ i }}.w, tile);
  {% endfor %}
  {% if local %}
  workgroupBarrier();
  if lane < 32u { atomicAdd(&bins[lane], atomicLoad(&local_bins[lane])); }
  {% endif %}
}
