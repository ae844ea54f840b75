// Looks for faults in a matrix's row offsets.
struct Parameters { count: u32, offsets_skip: u32 }

@group(0) @binding(0) var<uniform> parameters: Parameters;
@group(0) @binding(1) var<storage, read> offsets: array<u32>;
// The first offset, the last offset, and the inverted index of the first offset that falls.
@group(0) @binding(2) var<storage, read_write> findings: array<atomic<u32>>;

@compute @workgroup_size(256)
fn main({{ builtins }}) {
  let i = group_index(id, groups) * 256u + lane;
  if i >= parameters.count { return; }
  let offset = offsets[parameters.offsets_skip + i];
  if i == 0u { atomicStore(&findings[0], offset); }
  if i + 1u == parameters.count { atomicStore(&findings[1], offset); }
  if offset < offsets[parameters.offsets_skip + max(i, 1u) - 1u] { atomicMax(&findings[2], ~i); }
}
