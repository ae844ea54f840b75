// Moves particles in place: position += velocity * dt, in fixed point. A particle has eight fields, of
// which the update reads six and writes three. They are stored in runs of `run` particles, field by
// field: 1 is an array of structures, and all of them a structure of arrays.
struct Parameters { count: u32, run: u32, dt: u32 }

@group(0) @binding(0) var<uniform> parameters: Parameters;
@group(0) @binding(1) var<storage, read_write> fields: array<u32>;

@compute @workgroup_size(256)
fn main({{ builtins }}) {
  let particle = group_index(id, groups) * 256u + lane;
  if particle >= parameters.count { return; }
  {% if run > 0 %}
  const run = {{ run }}u;
  let first = particle / run * run * 8u + particle % run;
  {% else %}
  let run = parameters.run;
  let first = particle;
  {% endif %}
  let position = vec3(fields[first], fields[first + run], fields[first + 2u * run]);
  let velocity = vec3(fields[first + 3u * run], fields[first + 4u * run], fields[first + 5u * run]);
  let moved = position + velocity * parameters.dt;
  fields[first] = moved.x;
  fields[first + run] = moved.y;
  fields[first + 2u * run] = moved.z;
}
