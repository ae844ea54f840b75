{% for directive in directives %}
{{ directive }}
{% endfor %}
// {{ chains }} independent chains hide the step's latency. Each is unrolled {{ steps }} times a trip,
// because wgpu adds a 64-bit countdown to every loop.
struct Parameters { trips: u32, workgroups: u32, zero: u32, operands: array<vec4u, 10> }

@group(0) @binding(0) var<uniform> parameters: Parameters;
@group(0) @binding(1) var<storage, read> starts: array<vec4u>;
@group(0) @binding(2) var<storage, read_write> output: array<{% if trips_per_lap > 0 %}u32{% else %}{{ output_type }}{% endif %}>;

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

  {% if trips_per_lap > 0 %}
  // Each lap begins by adding the last lap's results to an exact sum, and starting the chains again.
  // The first lap finds the starts there, so they are taken off the sum beforehand. Multiplying by a
  // zero that the compiler cannot see keeps it from working out a lap only once.
  var last_lap = 0u;
  var all_laps = 0u{% for result in results %} - bitcast<u32>(abs({{ output_type }}({{ result }}))){% endfor %};
  {% endif %}
  var trip = 0u;
  for (; trip < parameters.trips; trip++) {
    {% if trips_per_lap > 0 %}
    if trip % {{ trips_per_lap }}u == 0u {
      last_lap = 0u{% for result in results %} + bitcast<u32>(abs({{ output_type }}({{ result }}))){% endfor %};
      all_laps += last_lap;
      {% for name in names %}
      {{ name }} = first_{{ name }} + {{ name }} * {{ type }}(bitcast<f32>(zero));
      {% endfor %}
    }
    {% endif %}
    {% for step in range(steps) %}
    {% for line in step_of_chain %}
    {{ line }}
    {% endfor %}
    {% endfor %}
  }

  {% if trips_per_lap > 0 %}
  let first = thread * {{ length(results) + 3 }}u;
  {% for result in results %}
  output[first + {{ loop.index }}u] = bitcast<u32>({{ output_type }}({{ result }}));
  {% endfor %}
  output[first + {{ length(results) }}u] = bitcast<u32>({{ output_type }}(trip));
  output[first + {{ length(results) + 1 }}u] = last_lap;
  output[first + {{ length(results) + 2 }}u] = all_laps;
  {% else %}
  let first = thread * {{ length(results) + 1 }}u;
  {% for result in results %}
  output[first + {{ loop.index }}u] = {{ output_type }}({{ result }});
  {% endfor %}
  output[first + {{ length(results) }}u] = {{ output_type }}(trip);
  {% endif %}
}
