// How a single-pass scan finds a tile's prefix. Each workgroup publishes its tile's total, and
// looks back over earlier tiles until it meets a tile that has published its whole prefix. WebGPU
// does not promise that other workgroups make progress meanwhile, so the wait is bounded, and a
// total that does not arrive is computed again from the input (Smith, Levien and Owens, "Decoupled
// Fallback").

// Atomics are 32 bits wide and there are no fences, so a value is published in two halves, each
// with a flag. Each tile's state has a cache line to itself, because reading a line that other
// workgroups keep writing costs a fifth of the speed.
struct States { ticket: atomic<u32>, halves: array<array<atomic<u32>, {{ state_words }}>> }

@group(0) @binding(6) var<storage, read_write> states: States;

const MISSING = 0u;
const TILE_TOTAL = 1u;
const PREFIX = 2u;
const PATIENCE = 128u;
// How many earlier tiles one step of the look-back examines.
const WINDOW = 64u;

var<workgroup> broadcast: u32;
var<workgroup> nearest_stop: atomic<u32>;

// Tiles are handed out in the order in which workgroups start, so every earlier tile has started.
fn take_next_tile(lane: u32) -> u32 {
  // Metal is reported to miscompile a workgroupUniformLoad of what one thread has stored, unless the
  // variable was zeroed before an earlier barrier (gfx-rs/wgpu#4500). wgpu-native does not zero it.
  var ticket = 0u;
  if lane == 0u {
    ticket = atomicAdd(&states.ticket, 1u);
    broadcast = 0u;
    atomicStore(&nearest_stop, 0u);
  }
  workgroupBarrier();
  if lane == 0u { broadcast = ticket; }
  return workgroupUniformLoad(&broadcast);
}

fn publish(tile: u32, flag: u32, value: T) {
  let bits = bitcast<u32>(value);
  atomicStore(&states.halves[tile][0], (flag << 16u) | (bits & 0xffffu));
  atomicStore(&states.halves[tile][1], (flag << 16u) | (bits >> 16u));
}

struct Published { flag: u32, value: T }

fn wait_for(tile: u32) -> Published {
  for (var attempt = 0u; attempt < PATIENCE; attempt++) {
    let low = atomicLoad(&states.halves[tile][0]);
    let high = atomicLoad(&states.halves[tile][1]);
    if low >> 16u != MISSING && low >> 16u == high >> 16u {
      return Published(low >> 16u, bitcast<T>((high << 16u) | (low & 0xffffu)));
    }
  }
  return Published(MISSING, identity());
}

// Returns all the tiles before `tile`, combined. The last WINDOW threads each examine one earlier
// tile, and the very last thread examines the nearest.
fn look_back(tile: u32, lane: u32) -> T {
  var prefix = identity();
  var remaining = tile;
  while remaining > 0u {
    var seen = Published(TILE_TOTAL, identity());
    if lane >= THREADS - WINDOW {
      seen.flag = PREFIX;
      if remaining + lane >= THREADS { seen = wait_for(remaining + lane - THREADS); }
    }
    if seen.flag != TILE_TOTAL { atomicMax(&nearest_stop, (lane + 1u) * 4u + seen.flag); }
    workgroupBarrier();
    if lane == 0u { broadcast = atomicExchange(&nearest_stop, 0u); }
    let stop = workgroupUniformLoad(&broadcast);
    prefix = combine(workgroup_scan(lane, select(identity(), seen.value, lane + 1u >= stop / 4u)).total, prefix);
    if stop % 4u == PREFIX { break; }
    remaining -= min(THREADS - stop / 4u, WINDOW);
    if stop != 0u {
      remaining--;
      prefix = combine(workgroup_scan(lane, combine_run(remaining, lane)).total, prefix);
    }
  }
  return prefix;
}
