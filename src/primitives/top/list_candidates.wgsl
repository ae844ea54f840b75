// Lists the ranks and indices of the keys in the chunks that the level above has picked, for a sort. The
// top level has no parents, and lists all its keys.
struct Parameters { count: u32, has_parents: u32, if_negative: u32, flip: u32, input_skip: u32 }

@group(0) @binding(0) var<uniform> parameters: Parameters;
@group(0) @binding(1) var<storage, read> input: array<u32>;
@group(0) @binding(2) var<storage, read> parents: array<u32>;
@group(0) @binding(3) var<storage, read_write> ranks: array<u32>;
@group(0) @binding(4) var<storage, read_write> indices: array<u32>;

@compute @workgroup_size({{ threads }})
fn main({{ builtins }}) {
  let at = group_index(id, groups) * {{ threads }}u + lane;
  if at >= arrayLength(&ranks) { return; }
  var index = at;
  if parameters.has_parents != 0u { index = parents[at / CHUNK] * CHUNK + at % CHUNK; }
  ranks[at] = 0u;
  indices[at] = NO_INDEX;
  if index < parameters.count {
    ranks[at] = rank_of(input[parameters.input_skip + index]);
    indices[at] = index;
  }
}
