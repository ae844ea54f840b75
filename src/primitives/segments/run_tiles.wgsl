// Writes the key and the total of each run that ends in a tile, and the tile's record for segment_carries.wgsl.
// Every tile's first run counts as split, so that kernel overwrites its total.
//
// The values stay in registers. The totals are packed in a window of workgroup memory, from which neighbouring
// threads write neighbouring totals. A tile with many runs fills the window several times.

// What run_ends.wgsl has found, and the scan of its counts.
@group(0) @binding(2) var<storage, read> ends: array<u32>;
@group(0) @binding(6) var<storage, read> prefixes: array<u32>;
@group(0) @binding(7) var<storage, read> keys: array<u32>;
@group(0) @binding(8) var<storage, read_write> run_keys: array<u32>;

const WINDOW = THREADS * {{ outputs }}u;
// A run's total, and the index of its last key.
var<workgroup> window: array<vec2u, WINDOW>;
var<workgroup> runs_in_tile: u32;

@compute @workgroup_size(THREADS)
fn main({{ builtins }}) {
  let group = group_index(id, groups);
  if group > parameters.tiles { return; }
  // The last tiles go first, because run_ends.wgsl has just left their keys in the cache.
  let tile = parameters.tiles - group;
  let first_run = prefixes[tile];
  if tile * TILE >= parameters.count {
    if lane == 0u { set_cut(tile, CUT_SEGMENT, first_run); }
    return;
  }
  let first = (tile * THREADS + lane) * ITEMS;
  let marks = ends[tile * THREADS + lane];
  let values = own_words(tile, lane);
  // See draw_ticket in tile_states.wgsl for why this is zeroed.
  if lane == 0u { runs_in_tile = 0u; }

  var sum = identity();
  {% for i in range(items) %}
  let x{{ i }} = bitcast<T>(values[{{ i }} / 4][{{ i % 4 }}]);
  let ends{{ i }} = (marks & (1u << {{ i }}u)) != 0u;
  sum = select(combine(sum, x{{ i }}), identity(), ends{{ i }});
  {% endfor %}
  let scanned = workgroup_scan(lane, vec2(countOneBits(marks), bitcast<u32>(sum)));
  sum = bitcast<T>(scanned.before.y);
  {% for i in range(items) %}
  let sum{{ i }} = combine(sum, x{{ i }});
  sum = select(sum{{ i }}, identity(), ends{{ i }});
  {% endfor %}
  if lane == 0u {
    set_cut(tile, CUT_SEGMENT, first_run);
    set_cut(tile, CUT_SPLITS, 1u);
    set_cut(tile, CUT_TAIL, scanned.total.y);
    runs_in_tile = scanned.total.x;
  }

  let runs = workgroupUniformLoad(&runs_in_tile);
  for (var done = 0u; done < runs; done += WINDOW) {
    var place = scanned.before.x - done;
    {% for i in range(items) %}
    if ends{{ i }} & (place < WINDOW) { window[place] = vec2(bitcast<u32>(sum{{ i }}), first + {{ i }}u); }
    place += u32(ends{{ i }});
    {% endfor %}
    workgroupBarrier();
    {% for i in range(outputs) %}
    let run{{ i }} = window[{{ i }}u * THREADS + lane];
    var key{{ i }}: u32;
    if done + {{ i }}u * THREADS + lane < runs { key{{ i }} = keys[parameters.keys_skip + run{{ i }}.y]; }
    {% endfor %}
    workgroupBarrier();
    if done + lane == 0u { set_cut(tile, CUT_HEAD, run0.x); }
    {% for i in range(outputs) %}
    if done + {{ i }}u * THREADS + lane < runs {
      finish(first_run + done + {{ i }}u * THREADS + lane, bitcast<T>(run{{ i }}.x));
      run_keys[parameters.run_keys_skip + first_run + done + {{ i }}u * THREADS + lane] = key{{ i }};
    }
    {% endfor %}
  }
}
