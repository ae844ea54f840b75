// The values of all segments, with a mark after each segment, form one sequence. It is cut into tiles of
// about equal length, so no segment can make a tile long, and neither can a crowd of empty segments.
// Each tile has a record in `cuts`, and one more record marks the end. These are a record's words:

// The first segment whose mark lies in the tile or after it.
const CUT_SEGMENT = 0u;
// The tile's first value.
const CUT_VALUE = 1u;
// Whether that segment has values in earlier tiles.
const CUT_SPLITS = 2u;
// For such a split segment, what this tile has of it. A scan puts what the earlier tiles have here instead.
const CUT_HEAD = 3u;
// The tile's values after its last mark, combined.
const CUT_TAIL = 4u;
// A sparse matrix may keep more words from here on.
const CUT_WORDS = {{ cut_words }}u;

@group(0) @binding(0) var<uniform> parameters: Parameters;
@group(0) @binding(1) var<storage, read_write> cuts: array<u32>;

const THREADS = {{ threads }}u;

fn cut(tile: u32, word: u32) -> u32 {
  return cuts[tile * parameters.record_words + word];
}

fn set_cut(tile: u32, word: u32, bits: u32) {
  cuts[tile * parameters.record_words + word] = bits;
}
