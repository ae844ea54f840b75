// One iteration, once the repulsion is known. Both algorithms use "pulls". The last three kernels
// are those of Fruchterman-Reingold, and the others are those of ForceAtlas2.

// Positions and forces are clamped to these limits, so that no square or sum can overflow.
const FARTHEST = 1e12;
const STRONGEST = 1e15;

fn bounded(v: V, most: f32) -> V { return clamp(v, V(-most), V(most)); }

{% if kernel == "masses" %}
fn visit(i: u32) { bodies[i].w = f32(offsets[i + 1u] - offsets[i] + 1u); }

{% else if kernel == "self_loops" %}
// A self-loop is one arc, and adds two to the degree.
fn visit(arc: u32) {
  if rows[arc] == columns[arc] { bodies[rows[arc]].w += 1.0; }
}

{% else if kernel == "pulls" %}
fn visit(arc: u32) {
  var pull = place_of(bodies[columns[arc]] - bodies[rows[arc]]);
  let apart = length(pull);
  if p.linlog != 0u && apart > 1e-3 { pull *= log(1.0 + apart) / apart; }
  if p.springs != 0u { pull = bounded(pull * apart, 1e22); }
  if p.weighted != 0u { pull = bounded(pull * min(weights[arc] * p.unscale, STRONGEST), STRONGEST); }
  {% for axis in range(dimensions) %}
  pulls{{ axis }}[arc] = pull[{{ axis }}];
  {% endfor %}
}

{% else if kernel == "forces" %}
// Overwrites the field, which is no longer needed, with each node's swing (how much its force
// changed) and traction (how much of its force stayed the same).
fn visit(i: u32) {
  let body = bodies[i];
  let place = place_of(body);
  var attraction = V({% for axis in range(dimensions) %}pulls{{ axis }}[i], {% endfor %});
  if p.distributed != 0u { attraction /= body.w; }
  var down = select(-place, place_of(centre[0]) - place, p.networkx != 0u);
  if p.strong_gravity == 0u { down /= max(length(down), 1e-15); }
  let force = bounded(attraction + body.w * (p.scaling * bounded(place_of(field[i]), STRONGEST) + p.gravity * down), STRONGEST);

  // NetworkX uses the position where the paper uses the force of the previous iteration.
  let before = select(place_of(forces[i]), place, p.networkx != 0u);
  let swing = body.w * length(force - before);
  forces[i] = packed(force, select(swing, body.w * length(force), p.networkx != 0u));
  field[i] = vec4f(swing, 0.5 * body.w * length(force + before), 0.0, 0.0);
}

{% else if kernel == "swing" %}
fn visit(i: u32) -> vec4f { return select(vec4f(), field[i], pinned[i] == 0u); }

{% else if kernel == "speed" %}
// The adaptive speed, with the limits that the authors give it in Gephi. The first vector of the
// state holds the speed, its efficiency, the swing and the traction. NetworkX lets the swing and
// the traction add up over the iterations. The second vector counts the iterations.
fn visit(i: u32) {
  var speed = state[i].x;
  var efficiency = state[i].y;
  let sums = min(totals[0].xy + select(vec2f(), state[i].zw, p.networkx != 0u), vec2f(1e36));
  let swing = sums.x;
  let traction = sums.y;

  let ideal = 0.05 * sqrt(p.nodes);
  var jitter = p.jitter_tolerance * max(sqrt(ideal), min(10.0, ideal * (traction / p.nodes / p.nodes)));
  if swing > 2.0 * traction {
    if efficiency > 0.05 { efficiency *= 0.5; }
    jitter = max(jitter, p.jitter_tolerance);
  }
  let wanted = jitter * efficiency * min(traction / max(swing, 1e-20), 1e12);
  if swing > jitter * traction {
    if efficiency > 0.05 { efficiency *= 0.7; }
  } else if speed < 1000.0 {
    efficiency = min(efficiency * 1.3, 1e12);
  }
  if swing + traction > 0.0 { speed = clamp(min(wanted, 1.5 * speed), 1e-12, 1e12); }
  state[i] = vec4f(speed, efficiency, sums);
  state[i + 1u].x += 1.0;
}

{% else if kernel == "advance" %}
// Moves each node, and sums the lengths of the moves.
fn visit(i: u32) -> vec4f {
  let speed = state[0].x;
  let force = forces[i];
  let body = bodies[i];
  if pinned[i] != 0u { return vec4f(); }
  let moved = bounded(place_of(body) + place_of(force) * (speed / (1.0 + sqrt(speed * force.w))), FARTHEST);
  bodies[i] = packed(moved, body.w);
  return vec4f(distance(moved, place_of(body)) / f32(p.count));
}

{% else if kernel == "spring_forces" %}
// With a spacing k, nodes at a distance d repel by k² / d, and an edge pulls by d² / k.
fn visit(i: u32) {
  let attraction = V({% for axis in range(dimensions) %}pulls{{ axis }}[i], {% endfor %}) / p.spacing;
  let repulsion = p.spacing * p.spacing * bounded(place_of(field[i]), 1e12);
  forces[i] = packed(bounded(attraction + repulsion + p.gravity * place_of(centre[0] - bodies[i]), STRONGEST), 0.0);
}

{% else if kernel == "spring_advance" %}
// Each node moves along its force by the temperature, unless the force is very weak.
fn visit(i: u32) -> vec4f {
  let left = state[0].x;
  if pinned[i] != 0u || left == 0.0 { return vec4f(); }
  let force = place_of(forces[i]);
  let place = place_of(bodies[i]);
  let moved = bounded(place + force * (p.cooling * (left + 1.0) / max(length(force), 0.01)), FARTHEST);
  bodies[i] = packed(moved, 1.0);
  return vec4f(distance(moved, place) / f32(p.count));
}

{% else if kernel == "cool" %}
fn visit(i: u32) { state[i].x = max(state[i].x - 1.0, 0.0); }
{% endif %}
