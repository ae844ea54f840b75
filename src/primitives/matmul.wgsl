// Each workgroup computes a tile of the product, and each thread computes a block of the tile in
// registers. Slices of A and B go through workgroup memory in two buffers, so that the next slice
// is loaded while the current slice is used.
//
// wgpu clamps every index that is not a constant. The arrays are therefore nested so that a
// thread's own position is one index, clamped once, and every index that the unrolled loop varies
// is a constant.
struct Parameters { m: u32, n: u32, k: u32, tiles_across: u32, tiles: u32, a_skip: u32, b_skip: u32, c_skip: u32 }

@group(0) @binding(0) var<uniform> parameters: Parameters;
{% for name in ["a", "b"] %}
{% if aligned %}
@group(0) @binding({{ loop.index1 }}) var<storage, read> {{ name }}: array<{% if halves %}vec2u{% else %}vec4f{% endif %}>;

// Four elements from `at`. The caller keeps them inside the matrix, so `room` is not needed.
fn load_{{ name }}(at: u32, room: i32) -> vec4f {
  let v = {{ name }}[at / 4u];
  return {% if halves %}vec4(unpack2x16float(v.x), unpack2x16float(v.y)){% else %}v{% endif %};
}
{% else %}
@group(0) @binding({{ loop.index1 }}) var<storage, read> {{ name }}: array<{% if halves %}u32{% else %}f32{% endif %}>;

fn {{ name }}_at(at: u32) -> f32 {
  let i = parameters.{{ name }}_skip + at;
  let last = arrayLength(&{{ name }}) - 1u;
  return {% if halves %}unpack2x16float({{ name }}[min(i / 2u, last)] >> (i % 2u * 16u)).x{% else %}{{ name }}[min(i, last)]{% endif %};
}

// Four elements from `at`, of which `room` are inside the row. The others are zero.
fn load_{{ name }}(at: u32, room: i32) -> vec4f {
  let v = vec4({{ name }}_at(at), {{ name }}_at(at + 1u), {{ name }}_at(at + 2u), {{ name }}_at(at + 3u));
  return select(vec4f(), v, vec4(0, 1, 2, 3) < vec4(room));
}
{% endif %}

{% endfor %}
@group(0) @binding(3) var<storage, read_write> c: array<{% if aligned %}vec4f{% else %}f32{% endif %}>;

fn slice_of_a(row_start: u32, k: u32) -> vec4f {
  return load_a(row_start + k, i32(parameters.k - k));
}

fn slice_of_b(column: u32, k: u32) -> vec4f {
  return load_b(k * parameters.n + column, select(0, 4, k < parameters.k));
}

fn store(row: u32, column: u32, v: vec4f) {
  if row >= parameters.m { return; }
  let at = row * parameters.n + column;
  {% if aligned %}
  if column < parameters.n { c[at / 4u] = v; }
  {% else %}
  {% for i in range(4) %}
  if column + {{ i }}u < parameters.n { c[parameters.c_skip + at + {{ i }}u] = v[{{ i }}]; }
  {% endfor %}
  {% endif %}
}

const DOWN = {{ down }}u;
const ACROSS = {{ across }}u;
const THREADS = DOWN * ACROSS;
const DEPTH = {{ depth }}u;
const ROW_VECTORS = ACROSS * {{ vectors }}u;

// The padding spreads a row's stores over the banks.
struct SliceOfA { rows: array<array<array<f32, 4>, DOWN>, {{ row_vectors }}>, padding: vec4f }
var<workgroup> as_: array<array<SliceOfA, DEPTH>, 2>;
var<workgroup> bs: array<array<array<array<vec4f, ACROSS>, {{ vectors }}>, DEPTH>, 2>;

@compute @workgroup_size(THREADS)
fn main({{ builtins }}) {
  let tile = group_index(id, groups);
  if tile >= parameters.tiles { return; }
  let top = tile / parameters.tiles_across * DOWN * {{ rows }}u;
  let left = tile % parameters.tiles_across * ROW_VECTORS * 4u;
  // 32 neighbouring threads cover 4 by 8 blocks in Z order, so that pairs of them read the same vector.
  let x = lane / 32u % (ACROSS / 8u) * 8u + lane / 2u % 8u;
  let y = lane / 32u / (ACROSS / 8u) * 4u + lane / 16u % 2u * 2u + lane % 2u;

  let a_row = lane / (DEPTH / 4u);
  let a_vector = lane % (DEPTH / 4u);
  let b_row = lane / ROW_VECTORS;
  let b_vector = lane % ROW_VECTORS;
  const A_STEP = THREADS / (DEPTH / 4u);
  const B_STEP = THREADS / ROW_VECTORS;
  // Rows and columns past the edge load the last row or column again. Their sums are never stored.
  {% for i in range(a_loads) %}
  let a_first{{ i }} = min(top + a_row + {{ i }}u * A_STEP, parameters.m - 1u) * parameters.k;
  {% endfor %}
  let b_column = min(left + b_vector * 4u, (parameters.n - 1u) / 4u * 4u);

  {% for i in range(rows) %}
  {% for j in range(vectors) %}
  var c{{ i }}_{{ j }} = vec4f();
  {% endfor %}
  {% endfor %}

  {% for i in range(a_loads) %}
  var a{{ i }} = vec4f();
  {% endfor %}
  {% for i in range(b_loads) %}
  var b{{ i }} = vec4f();
  {% endfor %}
  var buffer = 0u;
  // The first iteration only loads. If that load came before the loop, the compiler would merge it
  // with the loop's load at the top of the loop, and nothing would be fetched ahead.
  for (var k = 0u; k < parameters.k + DEPTH; k += DEPTH) {
    {% for i in range(a_loads) %}
    {
      let row = a_row + {{ i }}u * A_STEP;
      {% for s in range(4) %}
      as_[buffer][a_vector * 4u + {{ s }}u].rows[row / 4u / DOWN][row / 4u % DOWN][row % 4u] = a{{ i }}[{{ s }}];
      {% endfor %}
    }
    {% endfor %}
    {% for i in range(b_loads) %}
    bs[buffer][b_row + {{ i }}u * B_STEP][b_vector / ACROSS][b_vector % ACROSS] = b{{ i }};
    {% endfor %}
    // The next slice is loaded before the barrier. Otherwise the compiler moves the loads down to
    // where they are used.
    {% if aligned %}
    // The last iteration has nothing left to fetch, and loads the last slice again.
    let next = min(k, parameters.k - DEPTH);
    {% else %}
    let next = k;
    {% endif %}
    {% for i in range(a_loads) %}
    a{{ i }} = slice_of_a(a_first{{ i }}, next + a_vector * 4u);
    {% endfor %}
    {% for i in range(b_loads) %}
    b{{ i }} = slice_of_b(b_column, next + b_row + {{ i }}u * B_STEP);
    {% endfor %}
    workgroupBarrier();
    if k == 0u { buffer ^= 1u; continue; }

    {% for step in range(depth) %}
    {% for i in range(row_vectors) %}
    let p{{ step }}_{{ i * 4 }} = as_[buffer][{{ step }}].rows[{{ i }}][y];
    {% endfor %}
    {% for j in range(vectors) %}
    let q{{ step }}_{{ j }} = bs[buffer][{{ step }}][{{ j }}][x];
    {% endfor %}
    {% for i in range(rows) %}
    {% for j in range(vectors) %}
    c{{ i }}_{{ j }} += p{{ step }}_{{ i - i % 4 }}[{{ i % 4 }}] * q{{ step }}_{{ j }};
    {% endfor %}
    {% endfor %}
    {% endfor %}
    buffer ^= 1u;
  }

  {% for i in range(rows) %}
  {% for j in range(vectors) %}
  store(top + {{ i - i % 4 }}u * DOWN + y * 4u + {{ i % 4 }}u, left + ({{ j }}u * ACROSS + x) * 4u, c{{ i }}_{{ j }});
  {% endfor %}
  {% endfor %}
}
