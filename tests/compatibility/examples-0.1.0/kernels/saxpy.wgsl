// y = a * x + y, four elements to a thread.
struct Parameters { a: f32 }

@group(0) @binding(0) var<uniform> p: Parameters;
@group(0) @binding(1) var<storage, read> x: array<vec4f>;
@group(0) @binding(2) var<storage, read_write> y: array<vec4f>;

override threads: u32 = 256;

// The grid has two dimensions, since one holds only 65,535 workgroups.
@compute @workgroup_size(threads)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
  let i = id.y * groups.x * threads + id.x;
  if i < arrayLength(&y) { y[i] = p.a * x[i] + y[i]; }
}

@compute @workgroup_size(256)
fn plain(@builtin(global_invocation_id) id: vec3u) {
  for (var i = id.x; i < arrayLength(&y); i += 1024u * 256u) { y[i] += x[i] * p.a; }
}
