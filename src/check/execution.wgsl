{% if test == "subgroups" %}
enable subgroups;
{% endif %}
struct Parameters { count: u32 }

@group(0) @binding(0) var<uniform> parameters: Parameters;
@group(0) @binding(1) var<storage, read_write> output: array<{% if test == "atomics" %}atomic<u32>{% else %}u32{% endif %}>;
@group(0) @binding(2) var<storage, read> input: array<u32>;

var<workgroup> cells: array<u32, 2048>;
var<workgroup> counter: atomic<u32>;
var<workgroup> announced: u32;

@compute @workgroup_size(256)
fn main({{ builtins }}{% if test == "subgroups" %},
        @builtin(subgroup_invocation_id) place: u32, @builtin(subgroup_size) size: u32{% endif %}) {
  let i = group_index(id, groups) * 256u + lane;
  var value = input[i];

  {% if test == "barriers" %}
  // Values move between far lanes, through workgroup memory and through storage in turn.
  for (var round = 0u; round < parameters.count; round++) {
    cells[lane] = value;
    workgroupBarrier();
    output[i] = value * 5u + cells[(lane * 37u + 101u) % 256u];
    storageBarrier();
    value = output[i - lane + 255u - lane];
    storageBarrier();
    workgroupBarrier();
  }
  output[i] = value;

  {% else if test == "atomics" %}
  // All threads update the same six words. Each thread also draws a ticket from a counter and marks
  // that ticket, which no other thread may draw.
  if lane == 0u { atomicStore(&counter, 0u); }
  workgroupBarrier();
  atomicAdd(&counter, value);
  workgroupBarrier();
  if lane == 0u { atomicAdd(&output[0], atomicLoad(&counter)); }
  atomicSub(&output[1], value);
  atomicMax(&output[2], value);
  atomicMin(&output[3], value);
  atomicXor(&output[4], value);
  atomicAdd(&output[6u + atomicAdd(&output[5], 1u) - parameters.count], 1u);

  {% else if test == "dispatch-visibility" %}
  output[i] = value * 5u + input[(i * 257u + 40001u) % parameters.count];

  {% else if test == "subgroups" %}
  // WGSL does not say which threads share a subgroup, so each thread records its subgroup and its
  // place in that subgroup.
  output[i * 8u] = subgroupBroadcastFirst(i);
  output[i * 8u + 1u] = place;
  output[i * 8u + 2u] = size + parameters.count;
  output[i * 8u + 3u] = subgroupAdd(value);
  output[i * 8u + 4u] = subgroupExclusiveAdd(value);
  output[i * 8u + 5u] = subgroupMax(value);
  output[i * 8u + 6u] = subgroupShuffleXor(value, 1u);
  output[i * 8u + 7u] = dot(countOneBits(subgroupBallot(value % 2u == 1u)), vec4(1u));

  {% else if test == "long-loop" %}
  var trips = 0u;
  for (; trips < parameters.count; trips++) { value = (value ^ (value >> 7u)) * 5u + 1u; }
  output[i * 2u] = trips;
  output[i * 2u + 1u] = value;

  {% else if test == "workgroup-broadcast" %}
  // Nothing has written the variable before. No barrier depends on the loaded value, since threads
  // that loaded different values could then hang the device.
  if lane == 0u { announced = value + parameters.count; }
  output[i] = workgroupUniformLoad(&announced);

  {% else if test == "workgroup-zero-init" %}
  // Each workgroup reads its workgroup memory, and then leaves nonzero values there for the next
  // workgroup to find.
  var seen = 0u;
  for (var cell = lane; cell < parameters.count; cell += 256u) { seen |= cells[cell]; }
  workgroupBarrier();
  for (var cell = lane; cell < parameters.count; cell += 256u) { cells[cell] = value; }
  workgroupBarrier();
  output[i * 2u] = seen;
  output[i * 2u + 1u] = cells[parameters.count - 1u - lane];
  {% endif %}
}
