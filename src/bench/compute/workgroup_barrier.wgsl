// Each step hands a word to a thread of another subgroup. Two tables in turn let one barrier do.
struct Parameters { trips: u32, workgroups: u32, seed: u32, zero: u32 }

@group(0) @binding(0) var<uniform> parameters: Parameters;
@group(0) @binding(1) var<storage, read_write> output: array<u32>;
var<workgroup> tables: array<array<u32, 256>, 2>;

@compute @workgroup_size(256)
fn main({{ builtins }}) {
  let group = group_index(id, groups);
  if group >= parameters.workgroups { return; }
  let giver = (lane + 129u) % 256u;
  var x = parameters.seed ^ lane;
  for (var trip = 0u; trip < parameters.trips; trip++) {
    {% for i in range(steps) %}
    tables[{{ i % 2 }}][lane] = x; workgroupBarrier(); x = tables[{{ i % 2 }}][giver] * 5u + lane;
    {% endfor %}
  }
  output[group * 256u + lane] = x;
}
