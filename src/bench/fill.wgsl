// Fills the output with `poison`, or with the seeded pattern if `poison` is 0.
struct Parameters { seed: u32, poison: u32 }

@group(0) @binding(0) var<uniform> parameters: Parameters;
@group(0) @binding(1) var<storage, read_write> output: array<u32>;

{{ helpers }}
@compute @workgroup_size({{ threads }})
fn main({{ builtins }}) {
  let first = group_index(id, groups) * {{ tile }}u;
  let end = min(first + {{ tile }}u, arrayLength(&output));
  for (var i = first + lane; i < end; i += {{ threads }}u) {
    if parameters.poison != 0u {
      output[i] = parameters.poison;
    } else {
      output[i] = pattern(parameters.seed, i / 4u)[i % 4u];
    }
  }
}
