// Finds where runs of equal keys end. Each thread writes a word with a bit for each of its keys, and each
// workgroup writes how many runs end in its tile.
struct Parameters { count: u32, tiles: u32, input_tiles: u32, input_skip: u32 }

@group(0) @binding(0) var<uniform> parameters: Parameters;
@group(0) @binding(1) var<storage, read_write> ends: array<u32>;
@group(0) @binding(2) var<storage, read_write> counts: array<u32>;

const THREADS = {{ threads }}u;

@compute @workgroup_size(THREADS)
fn main({{ builtins }}) {
  let tile = group_index(id, groups);
  if tile > parameters.tiles { return; }
  if tile * TILE >= parameters.count {
    if lane == 0u { counts[tile] = 0u; }
    return;
  }
  let first = (tile * THREADS + lane) * ITEMS;
  let keys = own_words(tile, lane);
  var next: u32;
  if first + ITEMS < parameters.input_tiles * TILE { next = input_bulk[(first + ITEMS) / 4u].x; } else { next = rest_word(first + ITEMS); }

  var marks = 0u;
  {% for i in range(items) %}
  marks |= u32(keys[{{ i }} / 4][{{ i % 4 }}] != {% if loop.is_last %}next{% else %}keys[{{ i + 1 }} / 4][{{ (i + 1) % 4 }}]{% endif %}) << {{ i }}u;
  {% endfor %}
  let remaining = parameters.count - min(first, parameters.count);
  if remaining <= ITEMS { marks = extractBits(marks | (1u << ((remaining - 1u) % 32u)), 0u, remaining); }
  ends[tile * THREADS + lane] = marks;
  let total = workgroup_scan(lane, countOneBits(marks)).total;
  if lane == 0u { counts[tile] = total; }
}
