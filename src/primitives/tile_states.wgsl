// How the workgroups of one dispatch pass values to each other. Each tile has a state, which its workgroup
// publishes and others wait for. WebGPU does not promise that a workgroup makes progress while another
// waits, so every wait is bounded, and the caller must be able to compute a missing value itself.
//
// Atomics are 32 bits wide and there are no fences, so a value is published in two halves, each with a
// flag. Each state has a cache line to itself, because reading a line that other workgroups keep writing
// costs a fifth of the speed.
//
// A state has two sides, which dispatches use in turn. Each dispatch clears the side that the dispatch
// before it used, so no dispatch is spent on clearing. Line 0 has the ticket counter, whose top bit is
// the current side, and then the number of states that were used on each side.
@group(0) @binding(4) var<storage, read_write> states: array<array<atomic<u32>, {{ state_words }}>>;

const MISSING = 0u;
const TILE_TOTAL = 1u;
const PREFIX = 2u;
const PATIENCE = 128u;

var<private> state_side: u32;
var<workgroup> broadcast: u32;
var<workgroup> highest_offer: atomic<u32>;

// Every workgroup must draw a ticket, and then pass it to share_ticket.
fn draw_ticket(lane: u32) -> u32 {
  // Metal is reported to miscompile a workgroupUniformLoad of what one thread has stored, unless the
  // variable was zeroed before an earlier barrier (gfx-rs/wgpu#4500). wgpu-native does not zero it.
  var drawn = 0u;
  if lane == 0u {
    drawn = atomicAdd(&states[0][0], 1u);
    broadcast = 0u;
    atomicStore(&highest_offer, 0u);
  }
  return drawn;
}

// Returns how many workgroups drew a ticket before this one.
fn share_ticket(lane: u32, drawn: u32, groups: vec3u) -> u32 {
  workgroupBarrier();
  if lane == 0u { broadcast = drawn; }
  let bits = workgroupUniformLoad(&broadcast);
  let ticket = bits & 0x7fffffffu;
  state_side = bits >> 31u;
  // The last ticket sets the counter back to zero, on the other side.
  if lane == 0u && ticket + 1u == groups.x * groups.y { atomicAdd(&states[0][0], 0x7fffffffu - ticket); }
  return ticket;
}

// The workgroup with ticket 0 must call this.
fn clear_other_side(lane: u32, tiles: u32) {
  let other = 1u - state_side;
  let used = atomicLoad(&states[0][1u + other]);
  if lane == 0u { atomicStore(&states[0][1u + state_side], tiles); }
  for (var tile = lane; tile < used; tile += THREADS) {
    atomicStore(&states[tile + 1u][2u * other], 0u);
    atomicStore(&states[tile + 1u][2u * other + 1u], 0u);
  }
}

fn publish(tile: u32, flag: u32, value: Partial) {
  let bits = bitcast<u32>(value);
  atomicStore(&states[tile + 1u][2u * state_side], (flag << 16u) | (bits & 0xffffu));
  atomicStore(&states[tile + 1u][2u * state_side + 1u], (flag << 16u) | (bits >> 16u));
}

struct Published { flag: u32, value: Partial }

fn wait_for(tile: u32) -> Published {
  for (var attempt = 0u; attempt < PATIENCE; attempt++) {
    let low = atomicLoad(&states[tile + 1u][2u * state_side]);
    let high = atomicLoad(&states[tile + 1u][2u * state_side + 1u]);
    if low >> 16u != MISSING && low >> 16u == high >> 16u {
      return Published(low >> 16u, bitcast<Partial>((high << 16u) | (low & 0xffffu)));
    }
  }
  return Published(MISSING, no_partial());
}

// Returns the highest of the threads' offers.
fn highest_of(lane: u32, offer: u32) -> u32 {
  if offer != 0u { atomicMax(&highest_offer, offer); }
  workgroupBarrier();
  if lane == 0u { broadcast = atomicExchange(&highest_offer, 0u); }
  return workgroupUniformLoad(&broadcast);
}
