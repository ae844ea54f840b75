// The matrix product in plain arithmetic. Each workgroup computes a tile of the product, and each
// thread computes a block of the tile in registers. Slices of A and B go through workgroup memory in
// two buffers, so that the next slice is loaded while the current slice is used.
//
// An item is a float, or a word of four 8-bit integers that follow each other along k.
//
// wgpu clamps every index that is not a constant. The arrays are therefore nested so that a
// thread's own position is one index, clamped once, and every index that the unrolled loop varies
// is a constant.
{% if operands == "i8" %}
requires packed_4x8_integer_dot_product;

alias Item = u32;
alias Sum = i32;

fn times(p: u32, q: vec4u) -> vec4i {
  return vec4(dot4I8Packed(p, q.x), dot4I8Packed(p, q.y), dot4I8Packed(p, q.z), dot4I8Packed(p, q.w));
}
{% else %}
alias Item = f32;
alias Sum = f32;

fn times(p: f32, q: vec4f) -> vec4f {
  return p * q;
}
{% endif %}
alias Items = vec4<Item>;

// Four items as they are loaded. They are unpacked only when they are stashed, so that nothing waits for the load.
{% if aligned and operands == "f16" %}
alias Loaded = vec2u;
fn unpacked(v: Loaded) -> Items { return vec4(unpack2x16float(v.x), unpack2x16float(v.y)); }
{% else %}
alias Loaded = Items;
fn unpacked(v: Loaded) -> Items { return v; }
{% endif %}

const HEIGHT = {{ extents.0 }}u;
const WIDTH = {{ extents.1 }}u;
const DEPTH = {{ depth }}u;
const DOWN = {{ blocks.0 }}u;
const ACROSS = {{ blocks.1 }}u;
const THREADS = DOWN * ACROSS;

{% for name in ["a", "b"] %}
{% set operand = loop.index %}
{% set places = at(["DOWN", "ACROSS"], operand) %}
{% set side = at(["m", "n"], operand) %}
{% set vectors = at(block_vectors, operand) %}
{% if aligned %}
@group(0) @binding({{ operand + 1 }}) var<storage, read> {{ name }}: array<Loaded>;

// Four items from `at`. The caller keeps them inside the matrix, so `room` is not needed.
fn load_{{ name }}(at: u32, room: i32) -> Loaded {
  return {{ name }}[at / 4u];
}
{% else %}
@group(0) @binding({{ operand + 1 }}) var<storage, read> {{ name }}: array<{% if operands == "f16" %}u32{% else %}Item{% endif %}>;

fn {{ name }}_at(at: u32) -> Item {
  let i = parameters.{{ name }}_skip + at;
  let last = arrayLength(&{{ name }}) - 1u;
  return {% if operands == "f16" %}unpack2x16float({{ name }}[min(i / 2u, last)] >> (i % 2u * 16u)).x{% else %}{{ name }}[min(i, last)]{% endif %};
}

// Four items from `at`, of which `room` are inside the matrix. The others are zero.
fn load_{{ name }}(at: u32, room: i32) -> Items {
  let v = vec4({{ name }}_at(at), {{ name }}_at(at + 1u), {{ name }}_at(at + 2u), {{ name }}_at(at + 3u));
  return select(Items(), v, vec4(0, 1, 2, 3) < vec4(room));
}
{% endif %}

// A thread moves four items at a time, and `nth` counts its moves within one slice. Rows and
// columns past the edge load the last row or column again. Their sums are never stored.
{% if at(along_k, operand) %}
// The padding spreads a row's stores over the banks.
struct Step_{{ name }} { items: array<array<array<Item, 4>, {{ places }}>, {{ vectors }}>, padding: vec4f }

fn start_in_{{ name }}(first: u32, lane: u32, nth: u32) -> u32 {
  let line = lane / (DEPTH / 4u) + nth * (THREADS / (DEPTH / 4u));
  return min(first + line, parameters.{{ side }} - 1u) * parameters.{{ name }}_stride;
}

fn fetch_{{ name }}(start: u32, lane: u32, nth: u32, first_k: u32) -> Loaded {
  let k = first_k + lane % (DEPTH / 4u) * 4u;
  return load_{{ name }}(start + k, i32(parameters.k - k));
}

fn stash_{{ name }}(buffer: u32, lane: u32, nth: u32, v: Items) {
  let line = lane / (DEPTH / 4u) + nth * (THREADS / (DEPTH / 4u));
  {% for s in range(4) %}
  {{ name }}_slices[buffer][lane % (DEPTH / 4u) * 4u + {{ s }}u].items[line / 4u / {{ places }}][line / 4u % {{ places }}][line % 4u] = v[{{ s }}];
  {% endfor %}
}
{% else %}
{% set row = at(blocks, operand) * vectors %}
struct Step_{{ name }} { items: array<array<Items, {{ places }}>, {{ vectors }}> }

fn start_in_{{ name }}(first: u32, lane: u32, nth: u32) -> u32 {
  return min(first + lane % {{ row }}u * 4u, (parameters.{{ side }} - 1u) / 4u * 4u);
}

fn fetch_{{ name }}(start: u32, lane: u32, nth: u32, first_k: u32) -> Loaded {
  let k = first_k + lane / {{ row }}u + nth * (THREADS / {{ row }}u);
  return load_{{ name }}(k * parameters.{{ name }}_stride + start, select(0, 4, k < parameters.k));
}

fn stash_{{ name }}(buffer: u32, lane: u32, nth: u32, v: Items) {
  let vector = lane % {{ row }}u;
  {{ name }}_slices[buffer][lane / {{ row }}u + nth * (THREADS / {{ row }}u)].items[vector / {{ places }}][vector % {{ places }}] = v;
}
{% endif %}

var<workgroup> {{ name }}_slices: array<array<Step_{{ name }}, DEPTH>, 2>;

{% endfor %}
@group(0) @binding(3) var<storage, read_write> c: array<{% if aligned %}vec4<Sum>{% else %}Sum{% endif %}>;

fn write(at: u32, sum: {% if aligned %}vec4<Sum>{% else %}Sum{% endif %}) {
  var value = parameters.alpha * sum;
  if parameters.beta != 0 { value += parameters.beta * c[at]; }
  c[at] = value;
}

fn store(batch: u32, row: u32, column: u32, v: vec4<Sum>) {
  if row >= parameters.m { return; }
  let at = (batch * parameters.m + row) * parameters.n + column;
  {% if aligned %}
  if column < parameters.n { write(at / 4u, v); }
  {% else %}
  {% for i in range(4) %}
  if column + {{ i }}u < parameters.n { write(parameters.c_skip + at + {{ i }}u, v[{{ i }}]); }
  {% endfor %}
  {% endif %}
}

{% set rows = block_vectors.0 * 4 %}
{% set vectors = block_vectors.1 %}
// A thread's sums.
alias Block = array<array<vec4<Sum>, {{ vectors }}>, {{ rows }}>;

// A thread's items for one value of k.
struct Step { a: array<Item, {{ rows }}>, b: array<Items, {{ vectors }}> }

{% for step in range(depth) %}
fn read_step{{ step }}(buffer: u32, x: u32, y: u32) -> Step {
  {% for i in range(block_vectors.0) %}
  let p{{ i }} = a_slices[buffer][{{ step }}].items[{{ i }}][y];
  {% endfor %}
  {% for j in range(vectors) %}
  let q{{ j }} = b_slices[buffer][{{ step }}].items[{{ j }}][x];
  {% endfor %}
  return Step(array<Item, {{ rows }}>({% for i in range(block_vectors.0) %}p{{ i }}[0], p{{ i }}[1], p{{ i }}[2], p{{ i }}[3], {% endfor %}),
              array<Items, {{ vectors }}>({% for j in range(vectors) %}Items(q{{ j }}[0], q{{ j }}[1], q{{ j }}[2], q{{ j }}[3]), {% endfor %}));
}

{% endfor %}
fn multiply(sums: ptr<function, Block>, step: Step) {
  {% for i in range(rows) %}
  {% for j in range(vectors) %}
  (*sums)[{{ i }}][{{ j }}] += times(step.a[{{ i }}], step.b[{{ j }}]);
  {% endfor %}
  {% endfor %}
}

@compute @workgroup_size(THREADS)
fn main({{ builtins }}) {
  let tile = group_index(id, groups);
  if tile >= parameters.tiles { return; }
  let corner = corner_of(tile);
  // 32 neighbouring threads cover 4 by 8 blocks in Z order, so that pairs of them read the same vector.
  let x = lane / 32u % (ACROSS / 8u) * 8u + lane / 2u % 8u;
  let y = lane / 32u / (ACROSS / 8u) * 4u + lane / 16u % 2u * 2u + lane % 2u;

  {% for name in ["a", "b"] %}
  {% set first = at(["top", "left"], loop.index) %}
  {% for i in range(at(moves, loop.index)) %}
  let {{ name }}_start{{ i }} = corner.batch * parameters.{{ name }}_batch + start_in_{{ name }}(corner.{{ first }}, lane, {{ i }}u);
  stash_{{ name }}(0u, lane, {{ i }}u, unpacked(fetch_{{ name }}({{ name }}_start{{ i }}, lane, {{ i }}u, 0u)));
  {% endfor %}
  {% endfor %}

  // The last step of a slice is held back and multiplied after the barrier, while the first reads of the next
  // slice are under way. Otherwise all threads of the workgroup would wait for those reads at the same time.
  var sums = Block();
  var buffer = 0u;
  var held = Step();
  for (var k = 0u; k < parameters.k; k += DEPTH) {
    // The next slice is loaded before the barrier. Otherwise the compiler moves the loads down to
    // where they are used.
    {% if aligned %}
    // The last iteration has nothing left to fetch, and loads the last slice again.
    let next = min(k + DEPTH, parameters.k - DEPTH);
    {% else %}
    let next = k + DEPTH;
    {% endif %}
    {% for name in ["a", "b"] %}
    {% for i in range(at(moves, loop.index)) %}
    let {{ name }}{{ i }} = fetch_{{ name }}({{ name }}_start{{ i }}, lane, {{ i }}u, next);
    {% endfor %}
    {% endfor %}
    workgroupBarrier();

    let first_step = read_step0(buffer, x, y);
    multiply(&sums, held);
    multiply(&sums, first_step);
    {% for step in range(depth - 2) %}
    multiply(&sums, read_step{{ step + 1 }}(buffer, x, y));
    {% endfor %}
    held = read_step{{ depth - 1 }}(buffer, x, y);

    buffer ^= 1u;
    {% for name in ["a", "b"] %}
    {% for i in range(at(moves, loop.index)) %}
    stash_{{ name }}(buffer, lane, {{ i }}u, unpacked({{ name }}{{ i }}));
    {% endfor %}
    {% endfor %}
  }
  multiply(&sums, held);

  {% for i in range(rows) %}
  {% for j in range(vectors) %}
  store(corner.batch, corner.top + {{ i - i % 4 }}u * DOWN + y * 4u + {{ i % 4 }}u, corner.left + ({{ j }}u * ACROSS + x) * 4u, sums[{{ i }}][{{ j }}]);
  {% endfor %}
  {% endfor %}
}
