// Sorts a tile by one digit in workgroup memory, then writes each digit's run to its place.
//
// A team of threads takes a stretch of the tile, one key for each thread in a round, and has a counter
// for each digit. There are three ways to rank a key among the team's keys that have the same digit:
//
//   masks    Each of 16 threads adds to the counter its own lane's bit in the low bits, and 1 in the top
//            bits. So the top bits before a round count the keys of earlier rounds, and the low bits that
//            the round added show which lanes have the same digit. This is stable on any device.
//   any      A key's rank is what the counter held when the key added 1 to it. This is not stable.
//   arrival  The same, in teams of 32. On a device that serves a subgroup's atomics in the order of its
//            lanes, this is stable, at a third of the cost of `masks`. WGSL does not promise that order.
//            So each sorted tile is checked to be in order by all the bits so far, and is repaired if it
//            is not. That check proves enough only if equal keys cannot be told apart.
@group(0) @binding(2) var<storage, read> tile_counts: array<u32>;
@group(0) @binding(3) var<storage, read> group_offsets: array<u32>;
@group(0) @binding(4) var<storage, read_write> sorted: array<Key>;
{% if values %}
@group(0) @binding(5) var<storage, read> values: array<u32>;
@group(0) @binding(6) var<storage, read_write> moved: array<u32>;
{% endif %}

const TEAMS = {{ teams }}u;
const TEAM = THREADS / TEAMS;
// A counter's count starts at this bit. The lanes' bits from up to 32 rounds fit below it.
const COUNT_SHIFT = {% if ranking == "masks" %}21u{% else %}0u{% endif %};
const WORDS = {{ words }}u;

// Holds the counters at first. Later it holds the sorted tile: a stretch of TILE for each word of the keys,
// and then one for the values.
var<workgroup> room: array<atomic<u32>, max(TEAMS * DIGITS, WORDS * TILE)>;
var<workgroup> destinations: array<u32, DIGITS>;

fn stage(place: u32, key: Key) {
  {% if wide %}
  atomicStore(&room[place], key.x);
  atomicStore(&room[TILE + place], key.y);
  {% else %}
  atomicStore(&room[place], key);
  {% endif %}
}

fn staged(place: u32) -> Key {
  return Key(atomicLoad(&room[place]){% if wide %}, atomicLoad(&room[TILE + place]){% endif %});
}

fn write_out(place: u32, key: Key) {
  let to = destinations[digit_of(key)] + place;
  sorted[parameters.sorted_skip + to] = key;
  {% if values %}
  moved[parameters.moved_skip + to] = atomicLoad(&room[(WORDS - 1u) * TILE + place]);
  {% endif %}
}

@compute @workgroup_size(THREADS)
fn main({{ builtins }}) {
  let group = group_index(id, groups);
  if group >= tile_count() { return; }
  // The last tiles go first, because counting has just left their keys in the cache.
  let tile = tile_count() - 1u - group;
  let in_tile = min(parameters.count - tile * TILE, TILE);
  let first = tile * TILE + lane / TEAM * TEAM * ITEMS + lane % TEAM;
  {% for i in range(items) %}
  var key{{ i }}: Key;
  {% endfor %}
  if in_tile == TILE {
    {% for i in range(items) %}
    key{{ i }} = keys[parameters.keys_skip + first + {{ i }}u * TEAM];
    {% endfor %}
  } else {
    // The last tile is padded with keys that sort after all others.
    {% for i in range(items) %}
    key{{ i }} = parameters.last_key{% if not wide %}.y{% endif %};
    if first + {{ i }}u * TEAM < parameters.count { key{{ i }} = keys[parameters.keys_skip + first + {{ i }}u * TEAM]; }
    {% endfor %}
  }
  if parameters.only_copies != 0u {
    {% for i in range(items) %}
    if first + {{ i }}u * TEAM < parameters.count {
      sorted[parameters.sorted_skip + first + {{ i }}u * TEAM] = key{{ i }};
      {% if values %}
      moved[parameters.moved_skip + first + {{ i }}u * TEAM] = values[parameters.values_skip + first + {{ i }}u * TEAM];
      {% endif %}
    }
    {% endfor %}
    return;
  }

  var destination = 0u;
  if lane < DIGITS {
    destination = tile_counts[tile * DIGITS + lane] + group_offsets[lane * group_count() + (tile >> parameters.group_shift)];
    {% for team in range(teams) %}
    atomicStore(&room[{{ team }}u * DIGITS + lane], 0u);
    {% endfor %}
  }
  {% if ranking == "arrival" %}
  if lane == 0u { start_checking(); }
  {% endif %}
  workgroupBarrier();

  let counters = lane / TEAM * DIGITS;
  {% for i in range(items) %}
  var place{{ i }}: u32;
  {% endfor %}
  {% if ranking == "masks" %}
  let bit = 1u << (lane % TEAM);
  {% for i in range(items) %}
  {
    let counter = counters + digit_of(key{{ i }});
    let before = atomicLoad(&room[counter]);
    workgroupBarrier();
    atomicAdd(&room[counter], bit + (1u << COUNT_SHIFT));
    workgroupBarrier();
    place{{ i }} = (before >> COUNT_SHIFT) + countOneBits((atomicLoad(&room[counter]) - before) & (bit - 1u));
  }
  {% endfor %}
  {% else %}
  if in_tile == TILE {
    {% for i in range(items) %}
    place{{ i }} = atomicAdd(&room[counters + digit_of(key{{ i }})], 1u);
    {% endfor %}
  } else {
    // The padding must not come before a real key.
    {% for comparison in ["<", ">="] %}
    {% for i in range(items) %}
    if first + {{ i }}u * TEAM {{ comparison }} parameters.count { place{{ i }} = atomicAdd(&room[counters + digit_of(key{{ i }})], 1u); }
    {% endfor %}
    workgroupBarrier();
    {% endfor %}
  }
  workgroupBarrier();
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
  place{{ i }} += atomicLoad(&room[counters + digit_of(key{{ i }})]);
  {% endfor %}
  workgroupBarrier();
  {% for i in range(items) %}
  stage(place{{ i }}, key{{ i }});
  {% endfor %}
  {% if values %}
  {% for i in range(items) %}
  let value{{ i }} = values[parameters.values_skip + min(first + {{ i }}u * TEAM, parameters.count - 1u)];
  {% endfor %}
  {% for i in range(items) %}
  atomicStore(&room[(WORDS - 1u) * TILE + place{{ i }}], value{{ i }});
  {% endfor %}
  {% endif %}
  workgroupBarrier();

  var unwritten = in_tile < TILE;
  if in_tile == TILE {
    {% for i in range(items) %}
    let sorted{{ i }} = staged({{ i }}u * THREADS + lane);
    {% endfor %}
    {% for i in range(items) %}
    write_out({{ i }}u * THREADS + lane, sorted{{ i }});
    {% if ranking == "arrival" %}
    unwritten |= comes_after(sorted{{ i }}, staged(min({{ i }}u * THREADS + lane + 1u, TILE - 1u)));
    {% endif %}
    {% endfor %}
  }
  {% if ranking == "arrival" %}
  // A repair leaves each place with the same digit, so a thread overwrites only what it wrote itself.
  if any_thread(lane, unwritten) {
    if parameters.repairs != 0u { repair(lane, in_tile); }
    unwritten = true;
  }
  {% endif %}
  if unwritten {
    for (var place = lane; place < in_tile; place += THREADS) { write_out(place, staged(place)); }
  }
}
