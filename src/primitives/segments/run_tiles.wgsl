// The totals of segments that are runs of equal keys. No run is empty, so the tiles are simply TILE values
// long, and a thread knows the number of each run that ends among its values. A workgroup packs its totals in
// workgroup memory, and makes its own record for segment_carries.wgsl.

// See record_run_starts.
@group(0) @binding(2) var<storage, read> starts: array<vec2u>;

// The number of the run that holds this value.
fn run_at(index: u32) -> u32 {
  let row = starts[index / 32u];
  return row.y + countOneBits(row.x << (31u - index % 32u)) - 1u;
}

// Bit i is set if a run starts at `index` + i.
fn starts_from(index: u32, last: u32) -> u32 {
  let low = starts[index / 32u].x;
  let high = starts[min(index + 32u, last) / 32u].x;
  return (low >> (index % 32u)) | ((high << 1u) << (31u - index % 32u));
}

@compute @workgroup_size(THREADS)
fn main({{ builtins }}) {
  let tile = group_index(id, groups);
  if tile > parameters.tiles { return; }
  let first = tile * TILE;
  if first >= parameters.count {
    if lane == 0u {
      set_cut(tile, CUT_SEGMENT, 0xffffffffu);
      set_cut(tile, CUT_SPLITS, 0u);
    }
    return;
  }
  let last = parameters.count - 1u;
  let run = lane * ITEMS;
  let first_segment = run_at(first);
  let splits = (starts_from(first, last) & 1u) == 0u;
  let ended = run_at(min(first + TILE, last)) + u32(first + TILE > last) - first_segment;
  var place = run_at(min(first + run, last)) - first_segment;
  var marks = (starts_from(min(first + run, last), last) >> 1u) & ((1u << ITEMS) - 1u);
  if first + run + ITEMS > last {
    let last_bit = select(0u, 1u << ((last - first - run) % 32u), first + run <= last);
    marks = (marks & (max(last_bit, 1u) - 1u)) | last_bit;
  }
  stage_values(tile, lane, Stretch(first, min(parameters.count - first, TILE)));
  workgroupBarrier();

  var sum = identity();
  {% for i in range(items) %}
  let x{{ i }} = staged(run + {{ i }}u);
  {% endfor %}
  {% for i in range(items) %}
  sum = select(combine(sum, x{{ i }}), identity(), (marks & (1u << {{ i }}u)) != 0u);
  {% endfor %}
  let scanned = workgroup_scan(lane, vec2(marks, bitcast<u32>(sum)));
  sum = bitcast<T>(scanned.before.y);
  {% for i in range(items) %}
  sum = combine(sum, x{{ i }});
  if (marks & (1u << {{ i }}u)) != 0u {
    stage(place, sum);
    place++;
    sum = identity();
  }
  {% endfor %}
  workgroupBarrier();

  if lane == 0u {
    set_cut(tile, CUT_SEGMENT, first_segment);
    set_cut(tile, CUT_SPLITS, u32(splits));
    set_cut(tile, CUT_HEAD, room[0]);
    set_cut(tile, CUT_TAIL, scanned.total.y);
  }
  // If the first run is split, segment_carries.wgsl overwrites its total.
  for (var nth = lane; nth < ended; nth += THREADS) { finish(first_segment + nth, staged(nth)); }
}
