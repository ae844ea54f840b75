// How a workgroup finds the prefix of its tile in a single pass. It publishes its tile's total, and looks
// back over earlier tiles until it meets one that has published its whole prefix. A total that does not
// arrive is computed again from the input, by the shader's combine_run (Smith, Levien and Owens,
// "Decoupled Fallback"). A workgroup's tile is its ticket, so every earlier tile has started.

// How many earlier tiles one step of the look-back examines.
const WINDOW = 64u;

// Returns all the tiles before `tile`, combined. The last WINDOW threads each examine one earlier
// tile, and the very last thread examines the nearest.
fn look_back(tile: u32, lane: u32, total: Partial) -> Partial {
  if lane == 0u { publish(tile, TILE_TOTAL, total); }
  var prefix = no_partial();
  var remaining = tile;
  while remaining > 0u {
    var seen = Published(TILE_TOTAL, no_partial());
    if lane >= THREADS - WINDOW {
      seen.flag = PREFIX;
      if remaining + lane >= THREADS { seen = wait_for(remaining + lane - THREADS); }
    }
    let stop = highest_of(lane, select((lane + 1u) * 4u + seen.flag, 0u, seen.flag == TILE_TOTAL));
    prefix = join_partials(workgroup_scan(lane, select(no_partial(), seen.value, lane + 1u >= stop / 4u)).total, prefix);
    if stop % 4u == PREFIX { break; }
    remaining -= min(THREADS - stop / 4u, WINDOW);
    if stop != 0u {
      remaining--;
      prefix = join_partials(workgroup_scan(lane, combine_run(remaining, lane)).total, prefix);
    }
  }
  if lane == 0u { publish(tile, PREFIX, join_partials(prefix, total)); }
  return prefix;
}
