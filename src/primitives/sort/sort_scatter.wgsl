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
//            lanes, this is stable, and cheaper than `masks`. WGSL does not promise that order.
//            So each sorted tile is checked, and is repaired if it is out of order. If equal keys cannot be
//            told apart and take one word, the shader `checks` the keys. Otherwise it checks their indices.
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
// From here on, 32 counters take the keys that a short tile lacks. Those keys get places after the real ones.
const SPARE = TEAMS * DIGITS;

// Holds the counters at first. Later the tile passes through it into sorted order, one word of each element at
// a time.
var<workgroup> room: array<atomic<u32>, max(SPARE + 32u, TILE)>;
var<workgroup> destinations: array<u32, DIGITS>;

fn stage(place: u32, word: u32) {
  atomicStore(&room[place], word);
}

fn staged(place: u32) -> u32 {
  return atomicLoad(&room[place]);
}

// Threads past the end take the last element again, so that all loads are issued with no branch.
fn index_in(skip: u32, first: u32, nth: u32) -> u32 {
  return min(skip + first + nth * TEAM, skip + parameters.count - 1u);
}

@compute @workgroup_size(THREADS)
fn main({{ builtins }}) {
  let group = group_index(id, groups);
  if group >= tile_count() { return; }
  // The last tiles go first, because counting has just left their keys in the cache.
  let tile = tile_count() - 1u - group;
  let in_tile = min(parameters.count - tile * TILE, TILE);
  let own_index = lane / TEAM * TEAM * ITEMS + lane % TEAM;
  let first = tile * TILE + own_index;
  // A thread has key i if i * TEAM is under this.
  let to_read = in_tile - min(own_index, in_tile);

  {% for i in range(items) %}
  var key{{ i }}: Key;
  {% endfor %}
  var earlier = vec2u();
  // This always holds. Without a condition, the compiler would move each load down to where it is used.
  if in_tile != 0u {
    let digit = min(lane, DIGITS - 1u);
    earlier = vec2(tile_counts[tile * DIGITS + digit], group_offsets[digit * group_count() + (tile >> parameters.group_shift)]);
    {% for i in range(items) %}
    key{{ i }} = keys[index_in(parameters.keys_skip, first, {{ i }}u)];
    {% endfor %}
  }
  if parameters.only_copies != 0u {
    {% for i in range(items) %}
    if {{ i }}u * TEAM < to_read {
      sorted[parameters.sorted_skip + first + {{ i }}u * TEAM] = key{{ i }};
      {% if values %}
      moved[parameters.moved_skip + first + {{ i }}u * TEAM] = values[parameters.values_skip + first + {{ i }}u * TEAM];
      {% endif %}
    }
    {% endfor %}
    return;
  }

  if lane < DIGITS {
    {% for team in range(teams) %}
    stage({{ team }}u * DIGITS + lane, 0u);
    {% endfor %}
  }
  if lane < 32u { stage(SPARE + lane, 0u); }
  {% if ranking == "arrival" %}
  if lane == 0u { start_checking(); }
  {% endif %}
  workgroupBarrier();

  {% for i in range(items) %}
  let counter{{ i }} = select(SPARE + lane % 32u, (lane / TEAM * DIGITS) | digit_of(key{{ i }}), {{ i }}u * TEAM < to_read);
  {% endfor %}
  {% if ranking == "masks" %}
  let bit = 1u << (lane % TEAM);
  {% for i in range(items) %}
  let before{{ i }} = staged(counter{{ i }});
  workgroupBarrier();
  atomicAdd(&room[counter{{ i }}], bit + (1u << COUNT_SHIFT));
  workgroupBarrier();
  var place{{ i }} = (before{{ i }} >> COUNT_SHIFT) + countOneBits((staged(counter{{ i }}) - before{{ i }}) & (bit - 1u));
  {% endfor %}
  {% else %}
  {% for i in range(items) %}
  var place{{ i }} = atomicAdd(&room[counter{{ i }}], 1u);
  {% endfor %}
  workgroupBarrier();
  {% endif %}

  // Each counter becomes the place in the tile of its team's first key with that digit.
  let own_digit = digit_in_place(lane);
  var total = 0u;
  if lane < DIGITS {
    {% for team in range(teams) %}
    total += staged({{ team }}u * DIGITS + own_digit) >> COUNT_SHIFT;
    {% endfor %}
  }
  var start = workgroup_scan(lane, total).before;
  if lane < DIGITS {
    destinations[own_digit] = earlier.x + earlier.y - start;
    {% for team in range(teams) %}
    start += atomicExchange(&room[{{ team }}u * DIGITS + own_digit], start) >> COUNT_SHIFT;
    {% endfor %}
  }
  if lane < 32u { stage(SPARE + lane, in_tile); }
  workgroupBarrier();
  {% for i in range(items) %}
  place{{ i }} += staged(counter{{ i }});
  {% if ranking == "masks" %}
  // Several teams share a spare counter, so its ranks may be too high.
  place{{ i }} = min(place{{ i }}, TILE - 1u);
  {% endif %}
  {% endfor %}
  workgroupBarrier();

  {% if checks == "indices" %}
  {% for i in range(items) %}
  stage(place{{ i }}, (digit_in_place(digit_of(key{{ i }})) << 16u) + own_index + {{ i }}u * TEAM);
  {% endfor %}
  workgroupBarrier();
  if any_thread(lane, finds_disorder(lane, in_tile)) {
    repair(lane, in_tile);
    // The low half of each word has the index of the key for that place. The high half gets the inverse.
    for (var place = lane; place < in_tile; place += THREADS) { atomicAnd(&room[place], 0xffffu); }
    workgroupBarrier();
    for (var place = lane; place < in_tile; place += THREADS) { atomicOr(&room[staged(place) & 0xffffu], place << 16u); }
    workgroupBarrier();
    {% for i in range(items) %}
    if {{ i }}u * TEAM < to_read { place{{ i }} = staged(own_index + {{ i }}u * TEAM) >> 16u; }
    {% endfor %}
    workgroupBarrier();
  }
  {% endif %}

  // In a short tile, a thread may write its last key again, so that four stores share one branch.
  let last_place = lane + (in_tile - 1u - min(lane, in_tile - 1u)) / THREADS * THREADS;
  {% for i in range(items) %}
  let from{{ i }} = min(lane + {{ i }}u * THREADS, last_place);
  {% endfor %}
  {% for word in key_words %}
  {% if not loop.is_first %}
  workgroupBarrier();
  {% endif %}
  {% for i in range(items) %}
  stage(place{{ i }}, key{{ i }}{{ word }});
  {% endfor %}
  workgroupBarrier();
  {% for i in range(items) %}
  key{{ i }}{{ word }} = staged(from{{ i }});
  {% endfor %}
  {% endfor %}
  {% for i in range(items) %}
  let to{{ i }} = destinations[digit_of(key{{ i }})] + from{{ i }};
  {% endfor %}
  {% for group in range(store_groups) %}
  if {{ group * 4 }}u * THREADS + lane < in_tile {
    {% for i in range(items) %}
    {% if i - i % 4 == group * 4 %}
    sorted[parameters.sorted_skip + to{{ i }}] = key{{ i }};
    {% endif %}
    {% endfor %}
  }
  {% endfor %}

  {% if checks == "keys" %}
  // A repair leaves each place with the same digit, so a thread overwrites only what it wrote itself.
  if any_thread(lane, finds_disorder(lane, in_tile)) {
    repair(lane, in_tile);
    for (var place = lane; place < in_tile; place += THREADS) {
      sorted[parameters.sorted_skip + destinations[digit_of(staged(place))] + place] = staged(place);
    }
  }
  {% else if values %}
  {% for i in range(items) %}
  let value{{ i }} = values[index_in(parameters.values_skip, first, {{ i }}u)];
  {% endfor %}
  workgroupBarrier();
  {% for i in range(items) %}
  stage(place{{ i }}, value{{ i }});
  {% endfor %}
  workgroupBarrier();
  {% for i in range(items) %}
  let moved{{ i }} = staged(from{{ i }});
  {% endfor %}
  {% for group in range(store_groups) %}
  if {{ group * 4 }}u * THREADS + lane < in_tile {
    {% for i in range(items) %}
    {% if i - i % 4 == group * 4 %}
    moved[parameters.moved_skip + to{{ i }}] = moved{{ i }};
    {% endif %}
    {% endfor %}
  }
  {% endfor %}
  {% endif %}
}
