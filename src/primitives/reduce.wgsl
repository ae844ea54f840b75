// Each workgroup combines one tile into one element.
struct Parameters { 
  count: u32, tiles: u32, items: u32, identity: u32, input_tiles: u32, input_skip: u32, output_skip: u32,
}

@group(0) @binding(0) var<uniform> parameters: Parameters;
@group(0) @binding(3) var<storage, read_write> output: array<T>;

@compute @workgroup_size(THREADS)
fn main({{ builtins }}) {
  let tile = group_index(id, groups);
  if tile >= parameters.tiles { return; }
  {% if commutes %}
  // The operator is commutative, so neighbouring threads can take neighbouring vectors.
  let first = tile * TILE + lane;
  var sum = identity();
  if tile < parameters.input_tiles {
    {% for i in range(items) %}
    sum = combine(sum, combine_vector(input_bulk[first + {{ i }}u * THREADS]));
    {% endfor %}
  } else {
    for (var vector = first; vector < (tile + 1u) * TILE && vector * 4u < parameters.count; vector += THREADS) {
      sum = combine(sum, combine_vector(load_rest(vector)));
    }
  }
  {% else %}
  let sum = combine_run(tile, lane);
  {% endif %}
  let total = workgroup_scan(lane, sum).total;
  if lane == 0u { output[parameters.output_skip + tile] = total; }
}
