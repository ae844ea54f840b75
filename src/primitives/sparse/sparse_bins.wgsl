// Sorts a matrix's entries into bins of neighbouring columns, a tile at a time. The phase `count` counts
// each tile's entries in each bin. The phase `place` gets the scan of those counts, bin by bin, and writes:
//
// - `binned`: the entries' columns, bin after bin. This is the order of the gathered array.
// - `order`: each tile's entries by bin, as the bin in the high 16 bits and the place in the tile below.
//   Each tile is filled up to TILE words with entries in one more bin, whose products are not used.
// - After each tile's cut, its bin_starts. For each bin, that is where the gathered array has the tile's
//   entries, less their place in the tile's order.
//
// The order within one tile's part of a bin is left to chance, and does not change the product.
struct Parameters { tiles: u32, record_words: u32, bins: u32, bin_width: u32, columns_skip: u32, packs: u32 }

@group(0) @binding(2) var<storage, read> columns: array<u32>;
{% if phase == "count" %}
@group(0) @binding(3) var<storage, read_write> counts: array<u32>;
// The total of each bin, and then the number of entries that have few others of their tile in their bin.
@group(0) @binding(4) var<storage, read_write> totals: array<atomic<u32>>;
{% else %}
@group(0) @binding(3) var<storage, read> counts: array<u32>;
@group(0) @binding(4) var<storage, read> starts: array<u32>;
// How far each bin is moved up, so that it starts with a whole vector.
@group(0) @binding(5) var<storage, read> paddings: array<u32>;
@group(0) @binding(6) var<storage, read_write> order: array<u32>;
@group(0) @binding(7) var<storage, read_write> binned: array<atomic<u32>>;
{% endif %}

const TILE = {{ tile }}u;
const BINS = {{ most_bins }}u;
var<workgroup> counters: array<atomic<u32>, BINS>;

@compute @workgroup_size(THREADS)
fn main({{ builtins }}) {
  let tile = group_index(id, groups);
  if tile >= parameters.tiles { return; }
  // The matrix has not been checked when it is counted.
  let first = cut(tile, CUT_VALUE);
  let entries = min(max(cut(tile + 1u, CUT_VALUE), first) - first, TILE);

  {% if phase == "count" %}
  for (var bin = lane; bin < BINS; bin += THREADS) { atomicStore(&counters[bin], 0u); }
  workgroupBarrier();
  for (var i = lane; i < entries; i += THREADS) {
    atomicAdd(&counters[min(columns[parameters.columns_skip + first + i] / parameters.bin_width, BINS - 1u)], 1u);
  }
  workgroupBarrier();
  var scattered = 0u;
  for (var bin = lane; bin < parameters.bins; bin += THREADS) {
    let count = atomicLoad(&counters[bin]);
    counts[bin * parameters.tiles + tile] = count;
    if count > 0u { atomicAdd(&totals[bin], count); }
    // That is less than one entry for each cache line of the narrowest bin.
    if count < 256u { scattered += count; }
  }
  let in_tile = workgroup_scan(lane, scattered).total;
  if lane == 0u { atomicAdd(&totals[parameters.bins], in_tile); }

  {% else %}
  var earlier = 0u;
  for (var base = 0u; base < parameters.bins; base += THREADS) {
    let bin = min(base + lane, parameters.bins - 1u);
    let scanned = workgroup_scan(lane, counts[bin * parameters.tiles + tile]);
    if bin == base + lane {
      let place = earlier + scanned.before;
      atomicStore(&counters[bin], place);
      set_cut(tile, CUT_WORDS + bin, starts[bin * parameters.tiles + tile] + paddings[bin] - place);
    }
    earlier += scanned.total;
  }
  if lane == 0u { set_cut(tile, CUT_WORDS + parameters.bins, 0u - entries); }
  for (var i = entries + lane; i < TILE; i += THREADS) { order[tile * TILE + i] = (parameters.bins << 16u) | i; }
  storageBarrier();
  workgroupBarrier();
  for (var i = lane; i < entries; i += THREADS) {
    let column = columns[parameters.columns_skip + first + i];
    let bin = column / parameters.bin_width;
    let place = atomicAdd(&counters[bin], 1u);
    order[tile * TILE + place] = (bin << 16u) | i;
    let to = cut(tile, CUT_WORDS + bin) + place;
    if parameters.packs != 0u {
      atomicOr(&binned[to / 2u], (column - bin * parameters.bin_width) << (to % 2u * 16u));
    } else {
      atomicStore(&binned[to], column);
    }
  }
  {% endif %}
}
