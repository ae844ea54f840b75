// One workgroup picks the best k keys of up to THREADS chunks, and each thread holds one chunk. It finds
// the k-th best rank a byte at a time, from the counts of each byte's values.
//
// For the level below, `output` gets the winners' indices in rising order, and then the lowest winning
// rank. For the final result, it gets the indices from the best key down.
struct Parameters {
  count: u32, k: u32, chunks: u32, has_parents: u32, is_final: u32, if_negative: u32, flip: u32,
  input_skip: u32, output_skip: u32, values_skip: u32,
}

@group(0) @binding(0) var<uniform> parameters: Parameters;
@group(0) @binding(1) var<storage, read> input: array<u32>;
// What the level above has picked. The top level has no parents, and takes all its chunks.
@group(0) @binding(2) var<storage, read> parents: array<u32>;
@group(0) @binding(3) var<storage, read_write> output: array<u32>;
@group(0) @binding(4) var<storage, read_write> values: array<u32>;

const THREADS = {{ threads }}u;

var<workgroup> counts: array<atomic<u32>, THREADS>;
// The byte that holds the k-th best rank, and how many keys with that byte are needed.
var<workgroup> crossing: vec2u;
// A rank and an index.
var<workgroup> winners: array<vec2u, THREADS>;

@compute @workgroup_size(THREADS)
fn main(@builtin(local_invocation_index) lane: u32) {
  var first = lane * CHUNK;
  // Each parent has a key at least this good, so no worse key can win.
  var lowest = 0u;
  if parameters.has_parents != 0u {
    first = parents[min(lane, parameters.k - 1u)] * CHUNK;
    lowest = parents[parameters.k];
  }
  let in_chunk = select(0u, parameters.count - min(first, parameters.count), lane < parameters.chunks);
  {% for i in range(chunk) %}
  var rank{{ i }} = 0u;
  {% endfor %}
  if in_chunk > 0u {
    {% for i in range(chunk) %}
    rank{{ i }} = rank_of(input[parameters.input_skip + first + min({{ i }}u, in_chunk - 1u)]);
    {% endfor %}
  }

  // Bit i stands for the thread's key i. A tied key has the bytes of the k-th best rank so far.
  var won = 0u;
  var tied = 0u;
  {% for i in range(chunk) %}
  tied |= u32(({{ i }}u < in_chunk) & (rank{{ i }} >= lowest)) << {{ i }}u;
  {% endfor %}
  var needed = parameters.k;
  lowest = 0u;
  for (var round = 0u; round < 4u; round++) {
    let shift = 24u - 8u * round;
    atomicStore(&counts[lane], 0u);
    workgroupBarrier();
    if tied != 0u {
      {% for i in range(chunk) %}
      if (tied & (1u << {{ i }}u)) != 0u { atomicAdd(&counts[(~rank{{ i }} >> shift) & 255u], 1u); }
      {% endfor %}
    }
    // With too few keys, no byte reaches the number that is needed, and all keys win.
    if lane == 0u { crossing = vec2(0u, THREADS); }
    workgroupBarrier();
    let with_byte = atomicLoad(&counts[lane]);
    let better = workgroup_scan(lane, with_byte).before;
    if better < needed && needed <= better + with_byte { crossing = vec2(255u - lane, needed - better); }
    workgroupBarrier();
    needed = crossing.y;
    lowest |= crossing.x << shift;
    if tied != 0u {
      var above = 0u;
      var level = 0u;
      {% for i in range(chunk) %}
      above |= u32((rank{{ i }} >> shift) > (lowest >> shift)) << {{ i }}u;
      level |= u32((rank{{ i }} >> shift) == (lowest >> shift)) << {{ i }}u;
      {% endfor %}
      won |= tied & above;
      tied &= level;
    }
  }

  // Of the keys that are still tied, those with the lowest indices win.
  let scanned = workgroup_scan(lane, (countOneBits(won) << 16u) | countOneBits(tied));
  var ties_so_far = scanned.before & 0xffffu;
  var place = (scanned.before >> 16u) + min(ties_so_far, needed);
  let found = (scanned.total >> 16u) + min(scanned.total & 0xffffu, needed);
  for (var rest = won | tied; rest != 0u; rest &= rest - 1u) {
    let i = countTrailingZeros(rest);
    ties_so_far += (tied >> i) & 1u;
    if ((won >> i) & 1u) != 0u || ties_so_far <= needed {
      winners[place] = vec2(rank_of(input[parameters.input_skip + first + i]), first + i);
      place++;
    }
  }
  workgroupBarrier();

  if lane >= parameters.k { return; }
  let own = winners[lane];
  if parameters.is_final == 0u {
    output[lane] = own.y;
    if lane == 0u { output[parameters.k] = lowest; }
  } else if lane < found {
    place = 0u;
    for (var other = 0u; other < found; other++) {
      place += u32((winners[other].x > own.x) | ((winners[other].x == own.x) & (other < lane)));
    }
    output[parameters.output_skip + place] = own.y;
    values[parameters.values_skip + place] = input[parameters.input_skip + own.y];
  } else {
    output[parameters.output_skip + lane] = NO_INDEX;
    values[parameters.values_skip + lane] = 0u;
  }
}
