// Each subgroup keeps CHAINS sums of products going. The left fragments are loaded again in every trip,
// from two sets in turn, so that no compiler can take a product out of the loop.
struct Parameters { trips: u32, workgroups: u32, seed: u32, zero: u32 }

const SUBGROUPS = {{ subgroups }}u;
const THREADS = {{ threads }}u;
const CHAINS = {{ chains }}u;
const STEPS = {{ steps }}u;

// A line is a row of a left fragment, or a column of a right one. Padding spreads lines over the banks.
alias Unit = {{ unit }};
const LINE = {{ line_units }}u;
const STRIDE = LINE + 1u;
const LEFT_LINES = 2u * STEPS * M;

@group(0) @binding(0) var<uniform> parameters: Parameters;
@group(0) @binding(1) var<storage, read_write> output: array<Sum>;
@group(0) @binding(2) var<storage, read> lines: array<Unit>;

var<workgroup> lefts: array<array<Unit, STEPS * M * STRIDE>, 2>;

@compute @workgroup_size(THREADS)
fn main({{ builtins }}, @builtin(subgroup_id) subgroup: u32) {
  let group = group_index(id, groups);
  if group >= parameters.workgroups { return; }
  for (var i = lane; i < LEFT_LINES * LINE; i += THREADS) {
    lefts[i / LINE / (STEPS * M)][i / LINE % (STEPS * M) * STRIDE + i % LINE] = lines[i];
  }
  workgroupBarrier();
  // If the driver picks smaller subgroups than the largest, the extra subgroups stay idle.
  if subgroup >= SUBGROUPS { return; }

  {% for j in range(chains) %}
  let b{{ j }} = {{ right_by_columns }}(&lines, (LEFT_LINES + {{ j }}u * N) * LINE, LINE);
  var c{{ j }}: Sums;
  {% endfor %}
  for (var trip = 0u; trip < parameters.trips; trip++) {
    {% for step in range(steps) %}
    let a{{ step }} = {{ left_by_rows }}(&lefts[trip % 2u], {{ step }}u * M * STRIDE, STRIDE);
    {% for j in range(chains) %}
    c{{ j }} = multiply_add(a{{ step }}, b{{ j }}, c{{ j }});
    {% endfor %}
    {% endfor %}
  }
  {% for j in range(chains) %}
  {{ store_by_rows }}(&output, ((group * SUBGROUPS + subgroup) * CHAINS + {{ j }}u) * M * N, c{{ j }}, N);
  {% endfor %}
}
