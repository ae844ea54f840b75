// Counts the digits of a group of tiles. Each tile gets the counts of the group's earlier tiles.
// The group's totals are laid out digit by digit, so that one scan turns them into output offsets.
@group(0) @binding(2) var<storage, read_write> tile_counts: array<u32>;
@group(0) @binding(3) var<storage, read_write> group_counts: array<u32>;

var<workgroup> counts: array<atomic<u32>, DIGITS>;

@compute @workgroup_size(THREADS)
fn main({{ builtins }}) {
  let group = group_index(id, groups);
  if group >= parameters.group_count { return; }
  if lane < DIGITS { atomicStore(&counts[lane], 0u); }
  var so_far = 0u;
  let end = min((group + 1u) << parameters.group_shift, parameters.tiles);
  for (var tile = group << parameters.group_shift; tile < end; tile++) {
    let key = load_keys(tile, tile * TILE + lane, THREADS);
    if lane < DIGITS { tile_counts[tile * DIGITS + lane] = so_far; }
    workgroupBarrier();
    {% for i in range(items) %}
    atomicAdd(&counts[digit_of(key[{{ i }}])], 1u);
    {% endfor %}
    workgroupBarrier();
    if lane < DIGITS { so_far = atomicLoad(&counts[lane]); }
  }
  if lane < DIGITS { group_counts[lane * parameters.group_count + group] = so_far; }
}
