// Each thread follows a long chain of dependent steps, so a workgroup takes the same time however
// many others run beside it. The whole time then shows how many workgroups run at once.
@group(0) @binding(0) var<storage, read_write> y: array<u32>;

override bytes: u32 = 4096;
var<workgroup> ballast: array<u32, bytes / 4>;

fn chain(start: u32) -> u32 {
  var x = start;
  for (var i = 0u; i < 8192u; i++) { x = (x ^ (x >> 7u)) * 0x9e3779b1u + i; }
  return x;
}

// The slot depends on the chain, so that no compiler can shrink the array.
@compute @workgroup_size(32)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) lane: u32,
        @builtin(workgroup_id) group: vec3u) {
  let first = 32u * (chain(group.x) % (bytes / 128u));
  ballast[first + lane] = chain(id.x);
  workgroupBarrier();
  y[id.x] = ballast[first + (lane ^ 1u)];
}

@compute @workgroup_size(32)
fn plain(@builtin(global_invocation_id) id: vec3u) { y[id.x] = chain(id.x ^ 1u); }
