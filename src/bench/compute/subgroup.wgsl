enable subgroups;
// WGSL says neither how large a subgroup is nor which threads form it, so a thread's values depend
// only on its place in the subgroup, and it reports that place and the size.
struct Parameters { trips: u32, workgroups: u32, seed: u32, zero: u32 }

@group(0) @binding(0) var<uniform> parameters: Parameters;
@group(0) @binding(1) var<storage, read_write> output: array<vec4u>;

@compute @workgroup_size({{ threads }})
fn main({{ builtins }},
        @builtin(subgroup_invocation_id) place: u32, @builtin(subgroup_size) size: u32) {
  // These grids are never folded. An early return would make NVIDIA's compiler check before every
  // subgroup operation whether lanes have left.
  let group = id.x;
  let next = (place + 1u) % size;
  let odd = 2u * place + 1u;
  var x = (parameters.seed + odd) * vec4u(0x9e3779b1u, 0x85ebca6bu, 0xc2b2ae35u, 0x27d4eb2fu);
  for (var trip = 0u; trip < parameters.trips; trip++) {
    {% for i in range(steps) %}
    {% for c in ["x", "y", "z", "w"] %}
    { let v = x.{{ c }}; x.{{ c }} = {{ step }}; }
    {% endfor %}
    {% endfor %}
  }
  output[group * {{ threads }}u + lane] = vec4(size, place, x.x + 3u * x.y, x.z + 3u * x.w);
}
