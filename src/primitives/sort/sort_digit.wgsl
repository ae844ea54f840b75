// What the two kernels of a sorting pass share. sort_plan.wgsl sets the first four parameters.
struct Parameters {
  count: u32, shift: u32, mask: u32, only_copies: u32,
  flip: vec2u, group_shift: u32, is_first_pass: u32, repairs: u32,
  keys_skip: u32, sorted_skip: u32, values_skip: u32, moved_skip: u32,
}

// A wide key has its low word in x.
alias Key = {% if wide %}vec2u{% else %}u32{% endif %};

@group(0) @binding(0) var<uniform> parameters: Parameters;
@group(0) @binding(1) var<storage, read> keys: array<Key>;

const THREADS = {{ threads }}u;
const ITEMS = {{ items }}u;
const TILE = THREADS * ITEMS;
const DIGITS = {{ digits }}u;

fn tile_count() -> u32 {
  return (parameters.count + TILE - 1u) / TILE;
}

fn group_count() -> u32 {
  return (tile_count() + (1u << parameters.group_shift) - 1u) >> parameters.group_shift;
}

// The stored keys are never changed. Their order is that of this value XOR `flip`, which inverts the
// sign bit for a signed type, and all bits for a descending sort.
fn unsigned(key: Key) -> Key {
  {% if not floats %}
  return key;
  {% else if wide %}
  let negative = bitcast<u32>(bitcast<i32>(key.y) >> 31u);
  return key ^ vec2(negative, negative >> 1u);
  {% else %}
  return key ^ (bitcast<u32>(bitcast<i32>(key) >> 31u) >> 1u);
  {% endif %}
}

// A digit lies within one word of the key. The flip is applied to each digit's counter instead of to each key.
fn digit_of(key: Key) -> u32 {
  let word = {% if wide %}select(unsigned(key).x, unsigned(key).y, parameters.shift >= 32u){% else %}unsigned(key){% endif %};
  return (word >> (parameters.shift % 32u)) & parameters.mask;
}

// The digit that comes `nth` in the order of the sort. This function is its own inverse.
fn digit_in_place(nth: u32) -> u32 {
  let flip = {% if wide %}select(parameters.flip.x, parameters.flip.y, parameters.shift >= 32u){% else %}parameters.flip.y{% endif %};
  return nth ^ ((flip >> (parameters.shift % 32u)) & parameters.mask);
}
