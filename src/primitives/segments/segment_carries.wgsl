// Joins the parts of the segments that are split among tiles. Each thread takes one tile, and finds what
// the earlier tiles have of that tile's first segment. The order of the sums is fixed.

// The last tile before `end` in which a segment ends, or else tile 0.
fn last_with_marks(end: u32) -> u32 {
  let segment = cut(end, CUT_SEGMENT);
  var high = max(end, 1u) - 1u;
  var low = select(0u, high, cut(high, CUT_SEGMENT) < segment);
  while low < high {
    let middle = high - (high - low) / 2u;
    if cut(middle, CUT_SEGMENT) < segment { low = middle; } else { high = middle - 1u; }
  }
  return low;
}

@compute @workgroup_size(THREADS)
fn main({{ builtins }}) {
  let first = group_index(id, groups) * THREADS;
  if first >= parameters.tiles { return; }
  let tile = min(first + lane, parameters.tiles - 1u);
  let segment = cut(tile, CUT_SEGMENT);
  let has_marks = cut(tile + 1u, CUT_SEGMENT) > segment;
  let continues = (first + lane == tile) & (cut(tile, CUT_SPLITS) != 0u);
  let tail = cut(tile, CUT_TAIL);
  let head = bitcast<T>(cut(tile, CUT_HEAD));

  // The threads share the tiles that belong to earlier workgroups.
  let start = last_with_marks(first);
  let share = (first - start + THREADS - 1u) / THREADS;
  var sum = identity();
  for (var earlier = start + lane * share; earlier < min(start + (lane + 1u) * share, first); earlier++) {
    sum = combine(sum, bitcast<T>(cut(earlier, CUT_TAIL)));
  }
  let outside = workgroup_scan(lane, vec2(0u, bitcast<u32>(sum))).total;
  let carry = join_partials(outside, workgroup_scan(lane, vec2(u32(has_marks), tail)).before).y;
  {% if result == "total" %}
  if continues && has_marks { finish(segment, combine(bitcast<T>(carry), head)); }
  {% else %}
  if continues { set_cut(tile, CUT_HEAD, carry); }
  {% endif %}
}
