// Each thread finds one cut, by a binary search. A cut that would leave only a few values of a segment in
// the tile before it moves back to the segment's start, so short segments are never split.
struct Parameters { segments: u32, values: u32, offsets_skip: u32, record_words: u32, stride: u32, slack: u32 }

@group(0) @binding(2) var<storage, read> offsets: array<u32>;
// Word 0 gets the number of tiles, and word 1 is set if any segment is split.
@group(0) @binding(3) var<storage, read_write> summary: array<atomic<u32>>;

fn offset(segment: u32) -> u32 {
  return min(offsets[parameters.offsets_skip + segment], parameters.values);
}

@compute @workgroup_size(THREADS)
fn main({{ builtins }}) {
  let tile = group_index(id, groups) * THREADS + lane;
  let end = offset(parameters.segments);
  let start = min(offset(0u), end);
  let steps = end - start + parameters.segments;
  let tiles = (steps + parameters.stride - 1u) / parameters.stride;
  if tile > tiles { return; }
  if tile == 0u { atomicStore(&summary[0], tiles); }

  // The place where segment s starts is its offset plus s. Find the last such place up to the cut.
  let place = start + min(tile * parameters.stride, steps);
  var segment = 0u;
  var highest = parameters.segments;
  while segment < highest {
    let middle = highest - (highest - segment) / 2u;
    if offset(middle) + middle <= place { segment = middle; } else { highest = middle - 1u; }
  }
  let first_value = offset(segment);
  let splits = place - segment - first_value > parameters.slack;
  set_cut(tile, CUT_SEGMENT, segment);
  set_cut(tile, CUT_VALUE, min(select(first_value, place - segment, splits), end));
  set_cut(tile, CUT_SPLITS, u32(splits));
  if splits { atomicStore(&summary[1], 1u); }
}
