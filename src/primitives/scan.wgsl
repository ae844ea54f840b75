// Each workgroup scans one tile, which it holds in registers, and adds the prefix of all earlier tiles.
// In a single-pass scan it finds that prefix itself (see look_back.wgsl). In a multi-pass scan, earlier
// dispatches have left it in `prefixes`.
struct Parameters {
  count: u32, items: u32, identity: u32, input_tiles: u32, input_skip: u32, output_tiles: u32, output_skip: u32,
  total_skip: u32,
}

@group(0) @binding(0) var<uniform> parameters: Parameters;
@group(0) @binding(3) var<storage, read_write> total: array<T>;
{% if not single_pass %}
@group(0) @binding(4) var<storage, read> prefixes: array<T>;
{% endif %}
{% if output == "output" %}
@group(0) @binding(5) var<storage, read_write> output_bulk: array<vec4<T>>;
@group(0) @binding(6) var<storage, read_write> output_rest: array<T>;
{% endif %}

// One sum for each vector of the tile, padded so that neither order of access has bank conflicts.
var<workgroup> sums: array<T, TILE + TILE / 32u>;

fn padded(vector: u32) -> u32 {
  return vector + vector / 32u;
}

fn scan_vector(before: T, v: vec4<T>) -> vec4<T> {
  let x = combine(before, v.x);
  let y = combine(x, v.y);
  let z = combine(y, v.z);
  return {% if inclusive %}vec4(x, y, z, combine(z, v.w)){% else %}vec4(before, x, y, z){% endif %};
}

fn store(vector: u32, v: vec4<T>) {
  let used = vector * 4u + vec4(0u, 1u, 2u, 3u) < vec4(parameters.count);
  if vector < parameters.output_tiles * TILE {
    if used.w {
      {{ output }}_bulk[vector] = v;
    } else if used.x {
      {{ output }}_bulk[vector] = select({{ output }}_bulk[vector], v, used);
    }
    return;
  }
  let at = (vector - parameters.output_tiles * TILE) * 4u + parameters.output_skip;
  {% for k in range(4) %}
  if used[{{ k }}] { {{ output }}_rest[at + {{ k }}u] = v[{{ k }}]; }
  {% endfor %}
}

@compute @workgroup_size(THREADS)
fn main({{ builtins }}) {
  {% if single_pass %}
  let tile = share_ticket(lane, draw_ticket(lane), groups);
  {% else %}
  let tile = group_index(id, groups);
  {% endif %}
  let tiles = (max(parameters.count, 1u) - 1u) / (TILE * 4u) + 1u;
  if tile >= tiles { return; }
  let first = tile * TILE + lane;

  {% for i in range(items) %}
  var v{{ i }}: vec4<T>;
  {% endfor %}
  // A tile that is incomplete or not aligned is read twice instead of being held in registers.
  let held = tile < min(whole_tiles(), parameters.output_tiles);
  if held {
    {% for i in range(items) %}
    v{{ i }} = input_bulk[first + {{ i }}u * THREADS];
    {% endfor %}
    {% for i in range(items) %}
    sums[padded(lane) + padded({{ i }}u * THREADS)] = combine_vector(v{{ i }});
    {% endfor %}
  } else {
    for (var i = 0u; i < parameters.items * THREADS; i += 4u * THREADS) {
      {% for j in range(4) %}
      sums[padded(lane + i + {{ j }}u * THREADS)] = combine_vector(load(first + i + {{ j }}u * THREADS));
      {% endfor %}
    }
  }
  workgroupBarrier();

  // Each thread now takes a run of neighbouring sums.
  var run = identity();
  {% for i in range(items) %}
  run = combine(run, sums[padded(lane * ITEMS + {{ i }}u)]);
  {% endfor %}
  let scanned = workgroup_scan(lane, run);
  {% if single_pass %}
  let prefix = look_back(tile, lane, scanned.total);
  {% else %}
  var prefix = identity();
  if tile > 0u { prefix = prefixes[tile]; }
  {% endif %}
  if lane == 0u && tile == tiles - 1u { total[parameters.total_skip] = combine(prefix, scanned.total); }

  run = combine(prefix, scanned.before);
  {% for i in range(items) %}
  { let at = padded(lane * ITEMS + {{ i }}u); let sum = sums[at]; sums[at] = run; run = combine(run, sum); }
  {% endfor %}
  workgroupBarrier();

  if held {
    {% for i in range(items) %}
    {{ output }}_bulk[first + {{ i }}u * THREADS] = scan_vector(sums[padded(lane) + padded({{ i }}u * THREADS)], v{{ i }});
    {% endfor %}
  } else {
    for (var i = 0u; i < parameters.items * THREADS; i += 4u * THREADS) {
      {% for j in range(4) %}
      let w{{ j }} = scan_vector(sums[padded(lane + i + {{ j }}u * THREADS)], load(first + i + {{ j }}u * THREADS));
      {% endfor %}
      {% for j in range(4) %}
      store(first + i + {{ j }}u * THREADS, w{{ j }});
      {% endfor %}
    }
  }
  {% if single_pass %}
  if tile == 0u { clear_other_side(lane, tiles); }
  {% endif %}
}
