// Each workgroup combines one tile into one element. If the shader `finishes`, there is at most one tile
// for each thread, and the workgroup that starts last combines those elements too.
struct Parameters {
  count: u32, tiles: u32, items: u32, identity: u32, input_tiles: u32, input_skip: u32, factors_skip: u32,
  output_skip: u32,
}

@group(0) @binding(0) var<uniform> parameters: Parameters;
@group(0) @binding(3) var<storage, read_write> output: array<T>;

fn part_of_tile(tile: u32, lane: u32) -> T {
  {% if commutes %}
  // The operator is commutative, so neighbouring threads can take neighbouring vectors.
  let first = tile * TILE + lane;
  var sum = identity();
  if tile < whole_tiles() {
    {% for i in range(items) %}
    sum = combine(sum, combine_vector(load_whole(first + {{ i }}u * THREADS)));
    {% endfor %}
  } else {
    for (var vector = first; vector < (tile + 1u) * TILE && vector * 4u < parameters.count; vector += 4u * THREADS) {
      {% for i in range(4) %}
      sum = combine(sum, combine_vector(load(vector + {{ i }}u * THREADS)));
      {% endfor %}
    }
  }
  return sum;
  {% else %}
  return combine_run(tile, lane);
  {% endif %}
}

@compute @workgroup_size(THREADS)
fn main({{ builtins }}) {
  {% if finishes %}
  let drawn = draw_ticket(lane);
  let own_total = workgroup_scan(lane, part_of_tile(id.x, lane)).total;
  let ticket = share_ticket(lane, drawn, groups);
  if lane == 0u { publish(id.x, TILE_TOTAL, own_total); }
  if ticket == 0u { clear_other_side(lane, parameters.tiles); }
  if ticket + 1u < parameters.tiles { return; }

  var seen = Published(TILE_TOTAL, select(identity(), own_total, lane == id.x));
  if lane < parameters.tiles && lane != id.x { seen = wait_for(lane); }
  loop {
    let total = workgroup_scan(lane, seen.value).total;
    if lane == 0u { output[parameters.output_skip] = total; }
    let late = highest_of(lane, select(0u, lane + 1u, seen.flag == MISSING));
    if late == 0u { break; }
    let again = workgroup_scan(lane, part_of_tile(late - 1u, lane)).total;
    if lane + 1u == late { seen = Published(TILE_TOTAL, again); }
  }
  {% else %}
  let tile = group_index(id, groups);
  if tile >= parameters.tiles { return; }
  let total = workgroup_scan(lane, part_of_tile(tile, lane)).total;
  if lane == 0u { output[parameters.output_skip + tile] = total; }
  {% endif %}
}
