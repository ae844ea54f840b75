// The matrix product on matrix units. Each workgroup computes a tile of the product, and each subgroup
// computes a block of the tile as a grid of fragments.
//
// Slices of A and B go from storage to registers to workgroup memory, and from there into fragments.
// Each stage runs ahead of the next. A second buffer of workgroup memory would save a barrier, but is
// slower.
//
// Operands are moved in units of several elements. A line is a row of an operand as it is stored.
alias Unit = vec{{ unit_words }}u;
const PER_UNIT = {{ per_unit }}u;

const HEIGHT = {{ extents.0 }}u;
const WIDTH = {{ extents.1 }}u;
const DEPTH = {{ depth }}u;
const ACROSS = {{ blocks.1 }}u;
const SUBGROUPS = {{ blocks.0 }}u * ACROSS;
// If the driver picks smaller subgroups than this, the extra subgroups only help to move data.
const SUBGROUP_SIZE = {{ subgroup_size }}u;
const THREADS = SUBGROUPS * SUBGROUP_SIZE;

{% for name in ["a", "b"] %}
{% set operand = loop.index %}
{% set side = at(["m", "n"], operand) %}
{% set Side = upper(side) %}
{% set X = upper(name) %}
@group(0) @binding({{ operand + 1 }}) var<storage, read> {{ name }}: array<Unit>;

const {{ X }}_BLOCKS = {{ at(blocks, operand) }}u;
const {{ X }}_BLOCK = {{ at(extents, operand) }}u / {{ X }}_BLOCKS;
{% if at(along_k, operand) %}
const {{ X }}_LINES = {{ X }}_BLOCK;
const {{ X }}_UNITS = DEPTH / PER_UNIT;

// Lines are dealt out so that the 8 units which are stored together fall into different banks.
fn line_of_{{ name }}(index: u32) -> u32 {
  const SPREAD = min({{ X }}_UNITS, 8u);
  let line = index / {{ X }}_UNITS;
  return line / 8u * 8u + line % (8u / SPREAD) * SPREAD + line % 8u / (8u / SPREAD);
}

fn start_in_{{ name }}(first: u32, index: u32) -> u32 {
  return min(first + line_of_{{ name }}(index), parameters.{{ side }} - 1u) * parameters.{{ name }}_stride + index % {{ X }}_UNITS;
}

fn slice_of_{{ name }}(slice: u32) -> u32 { return slice * {{ X }}_UNITS; }

fn stash_{{ name }}(index: u32, unit: Unit) {
  if {{ X }}_TOTAL < THREADS && index >= {{ X }}_TOTAL { return; }
  let line = line_of_{{ name }}(index);
  {{ name }}_slice[line / {{ X }}_LINES][line % {{ X }}_LINES * {{ X }}_STRIDE + index % {{ X }}_UNITS] = unit;
}

// The offsets of the next fragment along k, and of the next across k.
const {{ X }}_STEP = K / PER_UNIT;
const {{ X }}_NEXT = {{ Side }} * {{ X }}_STRIDE;
{% else %}
const {{ X }}_LINES = DEPTH;
const {{ X }}_UNITS = {{ X }}_BLOCK / PER_UNIT;
const {{ X }}_ROW = {{ X }}_BLOCKS * {{ X }}_UNITS;

fn start_in_{{ name }}(first: u32, index: u32) -> u32 {
  return index / {{ X }}_ROW * parameters.{{ name }}_stride + min(first / PER_UNIT + index % {{ X }}_ROW, parameters.{{ name }}_stride - 1u);
}

fn slice_of_{{ name }}(slice: u32) -> u32 { return slice * DEPTH * parameters.{{ name }}_stride; }

fn stash_{{ name }}(index: u32, unit: Unit) {
  if {{ X }}_TOTAL < THREADS && index >= {{ X }}_TOTAL { return; }
  {{ name }}_slice[index % {{ X }}_ROW / {{ X }}_UNITS][index / {{ X }}_ROW * {{ X }}_STRIDE + index % {{ X }}_UNITS] = unit;
}

const {{ X }}_STEP = K * {{ X }}_STRIDE;
const {{ X }}_NEXT = {{ Side }} / PER_UNIT;
{% endif %}

// One unit of padding spreads a fragment's lines over the banks. Each block has an array of its own,
// so that a fragment's offset is a constant and its bounds check costs nothing.
const {{ X }}_STRIDE = {{ X }}_UNITS + 1u;
// In a slice with fewer units than threads, some threads move none.
const {{ X }}_TOTAL = {{ X }}_BLOCKS * {{ X }}_LINES * {{ X }}_UNITS;
var<workgroup> {{ name }}_slice: array<array<Unit, {{ X }}_LINES * {{ X }}_STRIDE>, {{ X }}_BLOCKS>;

{% endfor %}
@group(0) @binding(3) var<storage, read_write> c: array<Sum>;

var<workgroup> finished: array<array<Sum, M * N>, SUBGROUPS>;

// Copies one finished fragment of each block to the product. This is faster than storing fragments
// there directly, and can stop at the product's edge.
fn write_out(corner: Corner, lane: u32, i: u32, j: u32) {
  let block = lane / SUBGROUP_SIZE;
  let member = lane % SUBGROUP_SIZE;
  let row = corner.top + block / ACROSS * A_BLOCK + i * M + member / N;
  let column = corner.left + block % ACROSS * B_BLOCK + j * N + member % N;
  let first = parameters.c_skip + (corner.batch * parameters.m + row) * parameters.n + column;
  if member >= M * N { return; }
  {% for w in range(writes) %}
  const PLACE{{ w }} = {{ w }}u * SUBGROUP_SIZE;
  let at{{ w }} = first + PLACE{{ w }} / N * parameters.n + PLACE{{ w }} % N;
  let inside{{ w }} = (row + PLACE{{ w }} / N < parameters.m) & (column + PLACE{{ w }} % N < parameters.n);
  var value{{ w }} = parameters.alpha * finished[block][PLACE{{ w }} + member];
  {% endfor %}
  if parameters.beta != 0 {
    {% for w in range(writes) %}
    if inside{{ w }} { value{{ w }} += parameters.beta * c[at{{ w }}]; }
    {% endfor %}
  }
  {% for w in range(writes) %}
  if inside{{ w }} { c[at{{ w }}] = value{{ w }}; }
  {% endfor %}
}

{% if along_k.0 %}{% set left = left_by_rows %}{% else %}{% set left = left_by_columns %}{% endif %}
{% if along_k.1 %}{% set right = right_by_columns %}{% else %}{% set right = right_by_rows %}{% endif %}
@compute @workgroup_size(THREADS)
fn main({{ builtins }}, @builtin(subgroup_id) subgroup: u32) {
  let tile = group_index(id, groups);
  if tile >= parameters.tiles { return; }
  let corner = corner_of(tile);
  let y = subgroup / ACROSS;
  let x = subgroup % ACROSS;
  let working = {{ fixed_subgroups }} || subgroup < SUBGROUPS;
  let slices = (parameters.k + DEPTH - 1u) / DEPTH;

  {% for name in ["a", "b"] %}
  {% set total = upper(name) + "_TOTAL" %}
  {% set first = at(["top", "left"], loop.index) %}
  {% for i in range(at(moves, loop.index)) %}
  let {{ name }}_start{{ i }} = corner.batch * parameters.{{ name }}_batch + start_in_{{ name }}(corner.{{ first }}, (lane + {{ i }}u * THREADS) % {{ total }});
  let {{ name }}{{ i }} = {{ name }}[{{ name }}_start{{ i }}];
  {% endfor %}
  {% endfor %}
  {% for name in ["a", "b"] %}
  {% for i in range(at(moves, loop.index)) %}
  stash_{{ name }}(lane + {{ i }}u * THREADS, {{ name }}{{ i }});
  {% endfor %}
  {% endfor %}

  // Two sets of fragments take turns: one is loaded while the other is multiplied. So a slice's last
  // step is finished in the next iteration, and the first iteration finishes a step of zeros.
  {% for i in range(fragments.0) %}
  var p0_{{ i }}: Left;
  var p1_{{ i }}: Left;
  {% for j in range(fragments.1) %}
  var c{{ i }}_{{ j }}: Sums;
  {% endfor %}
  {% endfor %}
  {% for j in range(fragments.1) %}
  var q0_{{ j }}: Right;
  var q1_{{ j }}: Right;
  {% endfor %}

  for (var slice = 0u; slice < slices; slice++) {
    // The next slice is loaded and stashed in one iteration. If it were carried into the next, NVIDIA's
    // driver would copy its registers at the loop's end, and so wait for the loads.
    {% for name in ["a", "b"] %}
    {% for i in range(at(moves, loop.index)) %}
    var next_{{ name }}{{ i }} = Unit();
    {% endfor %}
    {% endfor %}
    if slice + 1u < slices {
      {% for name in ["a", "b"] %}
      {% for i in range(at(moves, loop.index)) %}
      next_{{ name }}{{ i }} = {{ name }}[{{ name }}_start{{ i }} + slice_of_{{ name }}(slice + 1u)];
      {% endfor %}
      {% endfor %}
    }
    // These products keep the units busy until this slice is stashed.
    if working {
      {% for i in range(early_rows) %}
      {% for j in range(fragments.1) %}
      c{{ i }}_{{ j }} = multiply_add(p1_{{ i }}, q1_{{ j }}, c{{ i }}_{{ j }});
      {% endfor %}
      {% endfor %}
    }
    workgroupBarrier();
    if working {
      {% for step in range(steps) %}
      {% set now = step % 2 %}
      {% for i in range(fragments.0) %}
      p{{ now }}_{{ i }} = {{ left }}(&a_slice[y], {{ step }}u * A_STEP + {{ i }}u * A_NEXT, A_STRIDE);
      {% endfor %}
      {% for j in range(fragments.1) %}
      q{{ now }}_{{ j }} = {{ right }}(&b_slice[x], {{ step }}u * B_STEP + {{ j }}u * B_NEXT, B_STRIDE);
      {% endfor %}
      {% for i in range(fragments.0) %}
      {% if step > 0 or i >= early_rows %}
      {% for j in range(fragments.1) %}
      c{{ i }}_{{ j }} = multiply_add(p{{ 1 - now }}_{{ i }}, q{{ 1 - now }}_{{ j }}, c{{ i }}_{{ j }});
      {% endfor %}
      {% endif %}
      {% endfor %}
      {% endfor %}
    }
    workgroupBarrier();
    {% for name in ["a", "b"] %}
    {% for i in range(at(moves, loop.index)) %}
    stash_{{ name }}(lane + {{ i }}u * THREADS, next_{{ name }}{{ i }});
    {% endfor %}
    {% endfor %}
  }

  if working {
    {% for i in range(fragments.0) %}
    {% for j in range(fragments.1) %}
    c{{ i }}_{{ j }} = multiply_add(p1_{{ i }}, q1_{{ j }}, c{{ i }}_{{ j }});
    {% endfor %}
    {% endfor %}
  }
  {% for row in range(fragments.0) %}
  {% for j in range(fragments.1) %}
  if working { {{ store_by_rows }}(&finished[subgroup], 0u, c{{ row }}_{{ j }}, N); }
  workgroupBarrier();
  write_out(corner, lane, {{ row }}u, {{ j }}u);
  workgroupBarrier();
  {% endfor %}
  {% endfor %}
}
