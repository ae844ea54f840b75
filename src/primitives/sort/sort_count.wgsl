// Counts the digits of a group of tiles. Each tile gets the counts of the group's earlier tiles.
// The group's totals are laid out digit by digit, so that one scan turns them into output offsets.
//
// The first pass also finds the bits in which any key differs from the first key.
@group(0) @binding(2) var<storage, read_write> tile_counts: array<u32>;
@group(0) @binding(3) var<storage, read_write> group_counts: array<u32>;
@group(0) @binding(4) var<storage, read_write> varying_bits: array<atomic<u32>>;

var<workgroup> counts: array<atomic<u32>, DIGITS>;
var<workgroup> group_bits: array<atomic<u32>, 2>;

@compute @workgroup_size(THREADS)
fn main({{ builtins }}) {
  let group = group_index(id, groups);
  if group >= group_count() || parameters.only_copies != 0u { return; }
  if lane < DIGITS { atomicStore(&counts[lane], 0u); }
  if lane < 2u { atomicStore(&group_bits[lane], 0u); }
  let first_key = unsigned(keys[parameters.keys_skip]);
  var differing = Key();
  var so_far = 0u;
  let end = min((group + 1u) << parameters.group_shift, tile_count());
  for (var tile = group << parameters.group_shift; tile < end; tile++) {
    if lane < DIGITS { tile_counts[tile * DIGITS + lane] = so_far; }
    let first = tile * TILE + lane;
    if parameters.count - tile * TILE >= TILE {
      {% for i in range(items) %}
      let key{{ i }} = keys[parameters.keys_skip + first + {{ i }}u * THREADS];
      {% endfor %}
      workgroupBarrier();
      {% for i in range(items) %}
      atomicAdd(&counts[digit_of(key{{ i }})], 1u);
      differing |= unsigned(key{{ i }}) ^ first_key;
      {% endfor %}
    } else {
      {% for i in range(items) %}
      let key{{ i }} = keys[parameters.keys_skip + min(first + {{ i }}u * THREADS, parameters.count - 1u)];
      {% endfor %}
      workgroupBarrier();
      {% for i in range(items) %}
      if first + {{ i }}u * THREADS < parameters.count { atomicAdd(&counts[digit_of(key{{ i }})], 1u); }
      differing |= unsigned(key{{ i }}) ^ first_key;
      {% endfor %}
    }
    workgroupBarrier();
    if lane < DIGITS { so_far = atomicLoad(&counts[digit_in_place(lane)]); }
  }
  if lane < DIGITS { group_counts[lane * group_count() + group] = so_far; }

  if parameters.is_first_pass == 0u { return; }
  {% if wide %}
  atomicOr(&group_bits[0], differing.x);
  atomicOr(&group_bits[1], differing.y);
  {% else %}
  atomicOr(&group_bits[0], differing);
  {% endif %}
  workgroupBarrier();
  if lane < {% if wide %}2u{% else %}1u{% endif %} { atomicOr(&varying_bits[lane], atomicLoad(&group_bits[lane])); }
}
