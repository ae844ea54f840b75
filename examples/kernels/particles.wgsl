// Moves each particle on by one time step. One that has lived its time starts again at the origin.
struct Particle {
  position: vec3f,
  velocity: vec3f,
  age: u32,
}

struct World {
  dt: f32,
  gravity: vec3f,
  drag: f32,
  wind: vec3f,
  lifetime: u32,
}

@group(0) @binding(0) var<uniform> world: World;
@group(0) @binding(1) var<storage, read> before: array<Particle>;
@group(0) @binding(2) var<storage, read_write> after: array<Particle>;

override threads = 64u;
override per_thread = 1u;

@compute @workgroup_size(threads)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  for (var k = 0u; k < per_thread; k++) {
    let i = (group.x * per_thread + k) * threads + lane;
    if i >= arrayLength(&after) { return; }
    let old = before[i];
    let velocity = old.velocity + world.dt * (world.gravity + world.drag * (world.wind - old.velocity));
    let lives = old.age + 1u < world.lifetime;
    after[i] = Particle(select(vec3f(), old.position + world.dt * velocity, lives), velocity,
                        select(0u, old.age + 1u, lives));
  }
}

@compute @workgroup_size(64)
fn plain(@builtin(global_invocation_id) id: vec3u) {
  if id.x >= arrayLength(&after) { return; }
  var particle = before[id.x];
  let acceleration = world.gravity + (world.wind - particle.velocity) * world.drag;
  particle.velocity += acceleration * world.dt;
  particle.position += particle.velocity * world.dt;
  particle.age = (particle.age + 1u) % world.lifetime;
  if particle.age == 0u { particle.position = vec3f(); }
  after[id.x] = particle;
}
