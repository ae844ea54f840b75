// Runs after each of a benchmark's repeated passes in a check. It watches `count` words of the
// output, `stride` apart. It logs how many of them the pass wrote and their checksum, and poisons
// them again for the next pass.
struct Parameters { step: u32, poison: u32, count: u32, stride: u32 }
struct Entry { written: atomic<u32>, checksum: atomic<u32> }
struct Log { current: u32, entries: array<Entry> }

const LOG_AND_POISON = 0u;
const LOG = 1u;
const NEXT_ENTRY = 2u;

@group(0) @binding(0) var<uniform> parameters: Parameters;
@group(0) @binding(1) var<storage, read_write> output: array<u32>;
@group(0) @binding(2) var<storage, read_write> record: Log;

{{ helpers }}
@compute @workgroup_size({{ threads }})
fn main({{ builtins }}) {
  if parameters.step == NEXT_ENTRY {
    if lane == 0u { record.current++; }
    return;
  }
  let first = group_index(id, groups) * {{ tile }}u;
  let end = min(first + {{ tile }}u, parameters.count);
  var written = 0u;
  var checksum = 0u;
  for (var i = first + lane; i < end; i += {{ threads }}u) {
    let value = output[i * parameters.stride];
    written += u32(value != parameters.poison);
    checksum += value * (2u * i + 1u);
    if parameters.step == LOG_AND_POISON { output[i * parameters.stride] = parameters.poison; }
  }
  written = workgroup_sum(lane, written);
  checksum = workgroup_sum(lane, checksum);
  if lane == 0u {
    atomicAdd(&record.entries[record.current].written, written);
    atomicAdd(&record.entries[record.current].checksum, checksum);
  }
}
