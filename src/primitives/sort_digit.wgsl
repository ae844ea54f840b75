// What the two kernels of a sorting pass share.
struct Parameters {
  count: u32, tiles: u32, group_shift: u32, group_count: u32,
  shift: u32, mask: u32, flip: u32, last_key: u32,
  keys_skip: u32, sorted_skip: u32, values_skip: u32, moved_skip: u32,
}

@group(0) @binding(0) var<uniform> parameters: Parameters;
@group(0) @binding(1) var<storage, read> keys: array<u32>;

const THREADS = {{ threads }}u;
const ITEMS = {{ items }}u;
const TILE = THREADS * ITEMS;
const DIGITS = {{ digits }}u;

// The stored keys are never changed. `flip` inverts the digit's bits instead: the sign bit for a
// signed type, and all bits for a descending sort.
fn digit_of(key: u32) -> u32 {
  {% if floats %}
  let bits = key ^ (bitcast<u32>(bitcast<i32>(key) >> 31u) >> 1u);
  {% else %}
  let bits = key;
  {% endif %}
  return ((bits >> parameters.shift) ^ parameters.flip) & parameters.mask;
}

// Loads one thread's keys of a tile, which are `stride` apart and start at `first`. The last tile
// is padded with keys that sort after all others.
fn load_keys(tile: u32, first: u32, stride: u32) -> array<u32, ITEMS> {
  var loaded: array<u32, ITEMS>;
  if parameters.count - tile * TILE >= TILE {
    {% for i in range(items) %}
    loaded[{{ i }}] = keys[parameters.keys_skip + first + {{ i }}u * stride];
    {% endfor %}
  } else {
    {% for i in range(items) %}
    loaded[{{ i }}] = key_or_filling(first + {{ i }}u * stride);
    {% endfor %}
  }
  return loaded;
}

fn key_or_filling(index: u32) -> u32 {
  if index < parameters.count { return keys[parameters.keys_skip + index]; }
  return parameters.last_key;
}
