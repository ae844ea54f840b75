// A scan in one pass. Each workgroup holds a tile in registers, publishes the tile's total, and looks
// back over earlier tiles until it meets one that has published its whole prefix. WebGPU does not
// promise that those workgroups make progress meanwhile, so the wait is bounded, and a total that
// does not come is computed again from the input (Smith, Levien and Owens, "Decoupled Fallback").
struct Parameters {
  count: u32, tiles: u32, items: u32, identity: u32, input_tiles: u32, input_skip: u32,
  output_tiles: u32, output_skip: u32, total_skip: u32,
}
// Atomics are 32 bits wide and there are no fences, so a value travels in two halves, each with a flag.
// Each tile has a cache line to itself: reading one that others keep writing costs a fifth of the speed.
struct States { ticket: atomic<u32>, halves: array<array<atomic<u32>, {{ state_words }}>> }

@group(0) @binding(0) var<uniform> parameters: Parameters;
@group(0) @binding(3) var<storage, read_write> output_bulk: array<vec4<T>>;
@group(0) @binding(4) var<storage, read_write> output_rest: array<T>;
@group(0) @binding(5) var<storage, read_write> total: array<T>;
@group(0) @binding(6) var<storage, read_write> states: States;

const MISSING = 0u;
const TILE_TOTAL = 1u;
const PREFIX = 2u;
const PATIENCE = 128u;
// The tiles looked at in one step.
const WINDOW = 64u;

// One sum for each vector of the tile, padded so that neither order of access has bank conflicts.
var<workgroup> sums: array<T, TILE + TILE / 32u>;
var<workgroup> broadcast: u32;
var<workgroup> nearest_stop: atomic<u32>;

fn padded(vector: u32) -> u32 {
  return vector + vector / 32u;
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

// All tiles before this one, combined. The last threads each look at one, the very last at the nearest.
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

fn scan_vector(before: T, v: vec4<T>) -> vec4<T> {
  let x = combine(before, v.x);
  let y = combine(x, v.y);
  let z = combine(y, v.z);
  return {% if inclusive %}vec4(x, y, z, combine(z, v.w)){% else %}vec4(before, x, y, z){% endif %};
}

fn store(vector: u32, v: vec4<T>) {
  if vector < parameters.output_tiles * TILE {
    output_bulk[vector] = v;
    return;
  }
  let at = (vector - parameters.output_tiles * TILE) * 4u + parameters.output_skip;
  {% for k in range(4) %}
  if vector * 4u + {{ k }}u < parameters.count { output_rest[at + {{ k }}u] = v[{{ k }}]; }
  {% endfor %}
}

@compute @workgroup_size(THREADS)
fn main(@builtin(local_invocation_index) lane: u32) {
  // Tiles go out in the order in which workgroups start, so every earlier tile has at least started.
  if lane == 0u {
    broadcast = atomicAdd(&states.ticket, 1u);
    atomicStore(&nearest_stop, 0u);
  }
  let tile = workgroupUniformLoad(&broadcast);
  if tile >= parameters.tiles { return; }
  let first = tile * TILE + lane;

  {% for i in range(items) %}
  var v{{ i }}: vec4<T>;
  {% endfor %}
  // A tile that is cut short or not aligned is read twice in place of being held.
  let held = tile < min(parameters.input_tiles, parameters.output_tiles);
  if held {
    {% for i in range(items) %}
    v{{ i }} = input_bulk[first + {{ i }}u * THREADS];
    {% endfor %}
    {% for i in range(items) %}
    sums[padded(lane) + padded({{ i }}u * THREADS)] = combine_vector(v{{ i }});
    {% endfor %}
  } else {
    for (var i = 0u; i < parameters.items * THREADS; i += 4u * THREADS) {
      {% for j in range(4) %}
      sums[padded(lane + i + {{ j }}u * THREADS)] = combine_vector(load(first + i + {{ j }}u * THREADS));
      {% endfor %}
    }
  }
  workgroupBarrier();

  // Each thread now takes a run of neighbouring sums.
  var run = identity();
  {% for i in range(items) %}
  run = combine(run, sums[padded(lane * ITEMS + {{ i }}u)]);
  {% endfor %}
  let scanned = workgroup_scan(lane, run);
  if lane == 0u { publish(tile, TILE_TOTAL, scanned.total); }

  let prefix = look_back(tile, lane);
  if lane == 0u {
    publish(tile, PREFIX, combine(prefix, scanned.total));
    if tile == parameters.tiles - 1u { total[parameters.total_skip] = combine(prefix, scanned.total); }
  }

  run = combine(prefix, scanned.before);
  {% for i in range(items) %}
  { let at = padded(lane * ITEMS + {{ i }}u); let sum = sums[at]; sums[at] = run; run = combine(run, sum); }
  {% endfor %}
  workgroupBarrier();

  if held {
    {% for i in range(items) %}
    output_bulk[first + {{ i }}u * THREADS] = scan_vector(sums[padded(lane) + padded({{ i }}u * THREADS)], v{{ i }});
    {% endfor %}
  } else {
    for (var i = 0u; i < parameters.items * THREADS; i += 4u * THREADS) {
      {% for j in range(4) %}
      let w{{ j }} = scan_vector(sums[padded(lane + i + {{ j }}u * THREADS)], load(first + i + {{ j }}u * THREADS));
      {% endfor %}
      {% for j in range(4) %}
      store(first + i + {{ j }}u * THREADS, w{{ j }});
      {% endfor %}
    }
  }
}
