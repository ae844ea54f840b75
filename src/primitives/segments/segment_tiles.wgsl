// A workgroup puts one tile's values into workgroup memory, and marks where each segment ends. Each thread
// then scans a run of neighbouring values, starting again after every mark. The tile's last value is always
// marked, so what the room holds after it does not matter.
//
// Another part of the shader says where the values come from and where the results go: stage_values,
// and either finish or store_value. `result` is `total`, one of the two scans, or `tail` for a first pass
// that only sets CUT_TAIL.
@group(0) @binding(2) var<storage, read> offsets: array<u32>;

// Bit i of a thread's word is set if value i of its run is the last of a segment.
var<workgroup> ends: array<atomic<u32>, THREADS>;

// The segments or values from one cut to the next. Bad offsets must not lead outside the tile.
fn stretch_of(tile: u32, word: u32) -> Stretch {
  let first = cut(tile, word);
  return Stretch(first, min(max(cut(tile + 1u, word), first) - first, TILE));
}

// Where the tile's `nth` segment starts and ends in the room. After the segments comes the tail.
fn span_of(nth: u32, segments: Stretch, values: Stretch) -> vec2u {
  let at = parameters.offsets_skip + segments.first + min(vec2(nth, nth + 1u), vec2(segments.count));
  let span = min(max(vec2(offsets[at.x], offsets[at.y]), vec2(values.first)) - values.first, vec2(values.count));
  return vec2(span.x, select(span.y, values.count, nth == segments.count));
}

fn mark_end(span: vec2u) {
  if span.y > span.x { atomicOr(&ends[(span.y - 1u) / ITEMS], 1u << ((span.y - 1u) % ITEMS)); }
}

{% if result == "total" or result == "tail" %}
fn hand_out(tile: u32, nth: u32, segments: Stretch, span: vec2u, is_split: bool) {
  let total = select(identity(), staged(max(span.y, 1u) - 1u), span.y > span.x);
  if nth == segments.count { set_cut(tile, CUT_TAIL, bitcast<u32>(total)); }
  {% if result == "total" %}
  if nth >= segments.count { return; }
  if is_split { set_cut(tile, CUT_HEAD, bitcast<u32>(total)); } else { finish(segments.first + nth, total); }
  {% endif %}
}
{% endif %}

@compute @workgroup_size(THREADS)
fn main({{ builtins }}) {
  let tile = group_index(id, groups);
  if tile >= parameters.tiles { return; }
  let segments = stretch_of(tile, CUT_SEGMENT);
  let values = stretch_of(tile, CUT_VALUE);
  let continues = (lane == 0u) & (cut(tile, CUT_SPLITS) != 0u);
  let own_span = span_of(lane, segments, values);
  let second_span = span_of(lane + THREADS, segments, values);
  atomicStore(&ends[lane], 0u);
  stage_values(tile, lane, values);
  workgroupBarrier();
  mark_end(own_span);
  mark_end(second_span);
  for (var nth = lane + 2u * THREADS; nth <= segments.count; nth += THREADS) { mark_end(span_of(nth, segments, values)); }
  workgroupBarrier();

  let run = lane * ITEMS;
  let marks = atomicLoad(&ends[lane]);
  var carried = identity();
  {% if result == "exclusive_scan" or result == "inclusive_scan" %}
  // The split segment may have nothing left for this tile but its mark.
  if continues && own_span.y > 0u { carried = bitcast<T>(cut(tile, CUT_HEAD)); }
  {% endif %}
  var sum = carried;
  {% for i in range(items) %}
  let x{{ i }} = staged(run + {{ i }}u);
  {% endfor %}
  {% for i in range(items) %}
  sum = combine(sum, x{{ i }});
  {% if result == "total" or result == "tail" %}
  stage(run + {{ i }}u, sum);
  {% endif %}
  sum = select(sum, identity(), (marks & (1u << {{ i }}u)) != 0u);
  {% endfor %}
  let before = bitcast<T>(workgroup_scan(lane, vec2(u32(marks != 0u), bitcast<u32>(sum))).before.y);

  {% if result == "total" or result == "tail" %}
  // Only the first segment that ends in a run can have values in earlier runs.
  if marks != 0u { stage(run + countTrailingZeros(marks), combine(before, staged(run + countTrailingZeros(marks)))); }
  workgroupBarrier();
  hand_out(tile, lane, segments, own_span, continues);
  hand_out(tile, lane + THREADS, segments, second_span, false);
  for (var nth = lane + 2u * THREADS; nth <= segments.count; nth += THREADS) {
    hand_out(tile, nth, segments, span_of(nth, segments, values), false);
  }
  {% else %}
  sum = combine(before, carried);
  {% for i in range(items) %}
  stage(run + {{ i }}u, {% if result == "inclusive_scan" %}combine(sum, x{{ i }}){% else %}sum{% endif %});
  sum = select(combine(sum, x{{ i }}), identity(), (marks & (1u << {{ i }}u)) != 0u);
  {% endfor %}
  workgroupBarrier();
  for (var i = lane; i < values.count; i += THREADS) { store_value(values.first + i, staged(i)); }
  {% endif %}
}
