{% for directive in directives %}
{{ directive }}
{% endfor %}
// {{ chains }} independent chains hide the step's latency. Each is unrolled {{ steps }} times a trip,
// because wgpu adds a 64-bit countdown to every loop.
struct Parameters { trips: u32, workgroups: u32, zero: u32, operands: array<vec4u, 10> }

@group(0) @binding(0) var<uniform> parameters: Parameters;
@group(0) @binding(1) var<storage, read> starts: array<vec4u>;
@group(0) @binding(2) var<storage, read_write> output: array<{{ output_type }}>;

@compute @workgroup_size({{ threads }})
fn main({{ builtins }}) {
  let group = group_index(id, groups);
  if group >= parameters.workgroups { return; }
  let thread = group * {{ threads }}u + lane;
  let start = thread % {{ period }}u;
  let zero = parameters.zero;
  {% for line in declarations %}
  {{ line }}
  {% endfor %}

  var trip = 0u;
  for (; trip < parameters.trips; trip++) {
    {% for step in range(steps) %}
    {% for line in step_of_chain %}
    {{ line }}
    {% endfor %}
    {% endfor %}
  }

  let first = thread * {{ length(results) + 1 }}u;
  {% for result in results %}
  output[first + {{ loop.index }}u] = {{ output_type }}({{ result }});
  {% endfor %}
  output[first + {{ length(results) }}u] = {{ output_type }}(trip);
}
