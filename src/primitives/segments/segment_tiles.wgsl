// A workgroup puts one tile's values into workgroup memory, and marks where each segment ends. Each thread
// then scans a run of neighbouring values, starting again after every mark.
//
// Another part of the shader says where the values come from and where the results go: stage_values,
// and either finish or store_value. `result` is `total`, one of the two scans, or `tail` for a first pass
// that only sets CUT_TAIL.
@group(0) @binding(2) var<storage, read> offsets: array<u32>;

// This is odd, so that threads that step through their runs use different banks.
const ITEMS = {{ items }}u;
const TILE = THREADS * ITEMS;

var<workgroup> room: array<T, TILE>;
// Bit i of a thread's word is set if value i of its run is the last of a segment.
var<workgroup> ends: array<atomic<u32>, THREADS>;

struct Stretch { first: u32, count: u32 }

// The segments or values from one cut to the next. Bad offsets must not lead outside the tile.
fn stretch_of(tile: u32, word: u32) -> Stretch {
  let first = cut(tile, word);
  return Stretch(first, min(max(cut(tile + 1u, word), first) - first, TILE));
}

// Where the tile's `nth` segment starts and ends in `room`.
fn span_of(nth: u32, segments: Stretch, values: Stretch) -> vec2u {
  if nth >= segments.count { return vec2u(); }
  let at = parameters.offsets_skip + segments.first + nth;
  return min(max(vec2(offsets[at], offsets[at + 1u]), vec2(values.first)) - values.first, vec2(values.count));
}

fn mark_end(span: vec2u) {
  if span.y > span.x { atomicOr(&ends[(span.y - 1u) / ITEMS], 1u << ((span.y - 1u) % ITEMS)); }
}

{% if result == "total" %}
fn total_of(span: vec2u) -> T {
  return select(identity(), room[max(span.y, 1u) - 1u], span.y > span.x);
}
{% endif %}

@compute @workgroup_size(THREADS)
fn main({{ builtins }}) {
  let tile = group_index(id, groups);
  if tile >= parameters.tiles { return; }
  let segments = stretch_of(tile, CUT_SEGMENT);
  let values = stretch_of(tile, CUT_VALUE);
  let continues = lane == 0u && cut(tile, CUT_FIRST_TILE) < tile;
  let own_span = span_of(lane, segments, values);
  atomicStore(&ends[lane], 0u);
  workgroupBarrier();
  stage_values(tile, lane, values);
  mark_end(own_span);
  for (var nth = lane + THREADS; nth < segments.count; nth += THREADS) { mark_end(span_of(nth, segments, values)); }
  workgroupBarrier();

  let run = lane * ITEMS;
  let marks = atomicLoad(&ends[lane]);
  var carried = identity();
  {% if result == "exclusive_scan" or result == "inclusive_scan" %}
  // The split segment may have nothing left for this tile but its mark.
  if continues && (segments.count == 0u || own_span.y > 0u) { carried = bitcast<T>(cut(tile, CUT_HEAD)); }
  {% endif %}
  var sum = carried;
  {% for i in range(items) %}
  let x{{ i }} = room[run + {{ i }}u];
  {% endfor %}
  {% for i in range(items) %}
  sum = combine(sum, x{{ i }});
  {% if result == "total" %}
  room[run + {{ i }}u] = sum;
  {% endif %}
  sum = select(sum, identity(), (marks & (1u << {{ i }}u)) != 0u);
  {% endfor %}
  let scanned = workgroup_scan(lane, vec2(marks, bitcast<u32>(sum)));
  let before = bitcast<T>(scanned.before.y);

  {% if result == "total" or result == "tail" %}
  if lane == 0u { set_cut(tile, CUT_TAIL, scanned.total.y); }
  {% endif %}
  {% if result == "total" %}
  // Only the first segment that ends in a run can have values in earlier runs.
  if marks != 0u { room[run + countTrailingZeros(marks)] = combine(before, room[run + countTrailingZeros(marks)]); }
  workgroupBarrier();
  if continues {
    set_cut(tile, CUT_HEAD, bitcast<u32>(total_of(own_span)));
  } else if lane < segments.count {
    finish(segments.first + lane, total_of(own_span));
  }
  for (var nth = lane + THREADS; nth < segments.count; nth += THREADS) {
    finish(segments.first + nth, total_of(span_of(nth, segments, values)));
  }
  {% else if result != "tail" %}
  sum = combine(before, carried);
  {% for i in range(items) %}
  room[run + {{ i }}u] = {% if result == "inclusive_scan" %}combine(sum, x{{ i }}){% else %}sum{% endif %};
  sum = select(combine(sum, x{{ i }}), identity(), (marks & (1u << {{ i }}u)) != 0u);
  {% endfor %}
  workgroupBarrier();
  for (var i = lane; i < values.count; i += THREADS) { store_value(values.first + i, room[i]); }
  {% endif %}
}
