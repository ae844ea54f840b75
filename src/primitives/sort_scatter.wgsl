// Sorts a tile by one digit in workgroup memory, then writes each digit's run to its place.
//
// A team of 16 threads takes a stretch of the tile, 16 neighbouring keys per round, and has a
// counter for each digit. Each thread adds to the counter of its key's digit: its own lane's bit in
// the low bits, and 1 in the top bits. So the top bits before a round count the keys of earlier
// rounds, and the low bits that the round added show which lanes have the same digit. Together they
// give a stable rank with no subgroup operation.
@group(0) @binding(2) var<storage, read> tile_counts: array<u32>;
@group(0) @binding(3) var<storage, read> group_offsets: array<u32>;
@group(0) @binding(4) var<storage, read_write> sorted: array<u32>;
{% if values %}
@group(0) @binding(5) var<storage, read> values: array<u32>;
@group(0) @binding(6) var<storage, read_write> moved: array<u32>;
{% endif %}

alias T = u32;
fn combine(a: T, b: T) -> T { return a + b; }
fn identity() -> T { return 0u; }

const TEAMS = {{ teams }}u;
// A counter's count starts at this bit. The lanes' bits from up to 32 rounds fit below it.
const COUNT_SHIFT = {% if stable %}21u{% else %}0u{% endif %};

// Holds the counters at first, and later the sorted tile.
var<workgroup> room: array<atomic<u32>, max(TEAMS * DIGITS, TILE)>;
var<workgroup> destinations: array<u32, DIGITS>;

@compute @workgroup_size(THREADS)
fn main({{ builtins }}) {
  let group = group_index(id, groups);
  if group >= parameters.tiles { return; }
  // The last tiles go first, because counting has just left their keys in the cache.
  let tile = parameters.tiles - 1u - group;
  const TEAM = THREADS / TEAMS;
  let first = tile * TILE + lane / TEAM * TEAM * ITEMS + lane % TEAM;
  let counters = lane / TEAM * DIGITS;
  let key = load_keys(tile, first, TEAM);
  var destination = 0u;
  if lane < DIGITS {
    destination = tile_counts[tile * DIGITS + lane] +
                  group_offsets[lane * parameters.group_count + (tile >> parameters.group_shift)];
    {% for team in range(teams) %}
    atomicStore(&room[{{ team }}u * DIGITS + lane], 0u);
    {% endfor %}
  }
  workgroupBarrier();

  {% if stable %}
  let bit = 1u << (lane % TEAM);
  {% for i in range(items) %}
  var place{{ i }}: u32;
  {
    let counter = counters + digit_of(key[{{ i }}]);
    let before = atomicLoad(&room[counter]);
    workgroupBarrier();
    atomicAdd(&room[counter], bit + (1u << COUNT_SHIFT));
    workgroupBarrier();
    place{{ i }} = (before >> COUNT_SHIFT) + countOneBits((atomicLoad(&room[counter]) - before) & (bit - 1u));
  }
  {% endfor %}
  {% else %}
  // Later passes order these keys by all their other bits, so any order will do. The padding of the
  // last tile is left out, since it must not come before a real key.
  {% for i in range(items) %}
  let real{{ i }} = first + {{ i }}u * TEAM < parameters.count;
  var place{{ i }} = atomicAdd(&room[select(DIGITS, digit_of(key[{{ i }}]), real{{ i }})], 1u);
  {% endfor %}
  workgroupBarrier();
  {% for i in range(items) %}
  place{{ i }} = select(TILE, place{{ i }}, real{{ i }});
  {% endfor %}
  {% endif %}

  // Each counter becomes the place in the tile of its team's first key with that digit.
  var total = 0u;
  if lane < DIGITS {
    {% for team in range(teams) %}
    total += atomicLoad(&room[{{ team }}u * DIGITS + lane]) >> COUNT_SHIFT;
    {% endfor %}
  }
  var start = workgroup_scan(lane, total).before;
  if lane < DIGITS {
    destinations[lane] = destination - start;
    {% for team in range(teams) %}
    start += atomicExchange(&room[{{ team }}u * DIGITS + lane], start) >> COUNT_SHIFT;
    {% endfor %}
  }
  workgroupBarrier();
  {% for i in range(items) %}
  place{{ i }} += atomicLoad(&room[counters + digit_of(key[{{ i }}])]);
  {% endfor %}
  workgroupBarrier();
  {% for i in range(items) %}
  atomicStore(&room[min(place{{ i }}, TILE - 1u)], key[{{ i }}]);
  {% endfor %}
  {% if values %}
  {% for i in range(items) %}
  let value{{ i }} = values[parameters.values_skip + min(first + {{ i }}u * TEAM, parameters.count - 1u)];
  {% endfor %}
  {% endif %}
  workgroupBarrier();

  // Threads past the end of the last tile write its last key again, which saves a branch on each key.
  let last = min(parameters.count - tile * TILE, TILE) - 1u;
  {% for i in range(items) %}
  let from{{ i }} = min({{ i }}u * THREADS + lane, last);
  let sorted{{ i }} = atomicLoad(&room[from{{ i }}]);
  let to{{ i }} = destinations[digit_of(sorted{{ i }})] + from{{ i }};
  {% endfor %}
  {% for i in range(items) %}
  sorted[parameters.sorted_skip + to{{ i }}] = sorted{{ i }};
  {% endfor %}
  {% if values %}
  workgroupBarrier();
  {% for i in range(items) %}
  atomicStore(&room[place{{ i }}], value{{ i }});
  {% endfor %}
  workgroupBarrier();
  {% for i in range(items) %}
  moved[parameters.moved_skip + to{{ i }}] = atomicLoad(&room[from{{ i }}]);
  {% endfor %}
  {% endif %}
}
