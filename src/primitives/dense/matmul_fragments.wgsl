// The matrix product on matrix units. Each workgroup computes a tile of the product, and each subgroup
// computes a block of the tile as a grid of fragments.
//
// Slices of A and B go from storage to registers to workgroup memory, and from there into fragments.
// Each stage runs one turn ahead of the next. A second buffer of workgroup memory would save a barrier,
// but proved slower.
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
{% set role = at(["left", "right"], operand) %}
{% set Role = at(["Left", "Right"], operand) %}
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
  let line = line_of_{{ name }}(index);
  {{ name }}_slice[line / {{ X }}_LINES][line % {{ X }}_LINES * {{ X }}_STRIDE + index % {{ X }}_UNITS] = unit;
}

fn {{ role }}_at(block: u32, step: u32, i: u32) -> {{ Role }} {
  return {{ role }}_by_{{ at(["rows", "columns"], operand) }}(&{{ name }}_slice[block], i * {{ Side }} * {{ X }}_STRIDE + step * K / PER_UNIT, {{ X }}_STRIDE);
}
{% else %}
const {{ X }}_LINES = DEPTH;
const {{ X }}_UNITS = {{ X }}_BLOCK / PER_UNIT;
const {{ X }}_ROW = {{ X }}_BLOCKS * {{ X }}_UNITS;

fn start_in_{{ name }}(first: u32, index: u32) -> u32 {
  return index / {{ X }}_ROW * parameters.{{ name }}_stride + min(first / PER_UNIT + index % {{ X }}_ROW, parameters.{{ name }}_stride - 1u);
}

fn slice_of_{{ name }}(slice: u32) -> u32 { return slice * DEPTH * parameters.{{ name }}_stride; }

fn stash_{{ name }}(index: u32, unit: Unit) {
  {{ name }}_slice[index % {{ X }}_ROW / {{ X }}_UNITS][index / {{ X }}_ROW * {{ X }}_STRIDE + index % {{ X }}_UNITS] = unit;
}

fn {{ role }}_at(block: u32, step: u32, i: u32) -> {{ Role }} {
  return {{ role }}_by_{{ at(["columns", "rows"], operand) }}(&{{ name }}_slice[block], step * K * {{ X }}_STRIDE + i * {{ Side }} / PER_UNIT, {{ X }}_STRIDE);
}
{% endif %}

// One unit of padding spreads a fragment's lines over the banks. Each block has an array of its own,
// so that a fragment's offset is a constant and its bounds check costs nothing.
const {{ X }}_STRIDE = {{ X }}_UNITS + 1u;
const {{ X }}_TOTAL = {{ X }}_BLOCKS * {{ X }}_LINES * {{ X }}_UNITS;
alias Block_{{ name }} = array<Unit, {{ X }}_LINES * {{ X }}_STRIDE>;
alias {{ Role }}Memory = ptr<workgroup, Block_{{ name }}>;
var<workgroup> {{ name }}_slice: array<Block_{{ name }}, {{ X }}_BLOCKS>;

{% endfor %}
@group(0) @binding(3) var<storage, read_write> c: array<Sum>;

alias SumsMemory = ptr<workgroup, array<Sum, M * N>>;
var<workgroup> finished: array<array<Sum, M * N>, SUBGROUPS>;

// Copies one finished fragment of each block to the product. This is faster than storing fragments
// there directly, and can stop at the product's edge.
fn write_out(corner: Corner, lane: u32, i: u32, j: u32) {
  let block = lane / SUBGROUP_SIZE;
  for (var first = 0u; first < M * N; first += SUBGROUP_SIZE) {
    let place = first + lane % SUBGROUP_SIZE;
    let row = corner.top + block / ACROSS * A_BLOCK + i * M + place / N;
    let column = corner.left + block % ACROSS * B_BLOCK + j * N + place % N;
    if place < M * N && row < parameters.m && column < parameters.n {
      let at = parameters.c_skip + (corner.batch * parameters.m + row) * parameters.n + column;
      var value = parameters.alpha * finished[block][place];
      if parameters.beta != 0 { value += parameters.beta * c[at]; }
      c[at] = value;
    }
  }
}

{% for name in ["a", "b"] %}
{% set count = at(moves, loop.index) %}
{% set total = upper(name) + "_TOTAL" %}
// A thread's share of a slice. In a slice with fewer units than threads, some threads have none.
struct Share_{{ name }} { starts: array<u32, {{ count }}>, units: array<Unit, {{ count }}> }

fn share_of_{{ name }}(batch: u32, first: u32, lane: u32) -> Share_{{ name }} {
  var share: Share_{{ name }};
  {% for i in range(count) %}
  share.starts[{{ i }}] = batch * parameters.{{ name }}_batch + start_in_{{ name }}(first, (lane + {{ i }}u * THREADS) % {{ total }});
  {% endfor %}
  return share;
}

fn fetch_share_of_{{ name }}(share: ptr<function, Share_{{ name }}>, slice: u32) {
  {% for i in range(count) %}
  share.units[{{ i }}] = {{ name }}[share.starts[{{ i }}] + slice_of_{{ name }}(slice)];
  {% endfor %}
}

fn stash_share_of_{{ name }}(share: ptr<function, Share_{{ name }}>, lane: u32) {
  if {{ total }} < THREADS && lane >= {{ total }} { return; }
  {% for i in range(count) %}
  stash_{{ name }}(lane + {{ i }}u * THREADS, share.units[{{ i }}]);
  {% endfor %}
}

{% endfor %}
@compute @workgroup_size(THREADS)
fn main({{ builtins }}, @builtin(subgroup_id) subgroup: u32) {
  let tile = group_index(id, groups);
  if tile >= parameters.tiles { return; }
  let corner = corner_of(tile);
  let y = subgroup / ACROSS;
  let x = subgroup % ACROSS;
  let working = {{ fixed_subgroups }} || subgroup < SUBGROUPS;
  let slices = (parameters.k + DEPTH - 1u) / DEPTH;

  var from_a = share_of_a(corner.batch, corner.top, lane);
  var from_b = share_of_b(corner.batch, corner.left, lane);
  fetch_share_of_a(&from_a, 0u);
  fetch_share_of_b(&from_b, 0u);
  stash_share_of_a(&from_a, lane);
  stash_share_of_b(&from_b, lane);
  fetch_share_of_a(&from_a, min(1u, slices - 1u));
  fetch_share_of_b(&from_b, min(1u, slices - 1u));
  workgroupBarrier();

  // Two sets of fragments take turns: one is loaded while the other is multiplied.
  {% for i in range(fragments.0) %}
  var p0_{{ i }} = left_at(y, 0u, {{ i }}u);
  var p1_{{ i }}: Left;
  {% for j in range(fragments.1) %}
  var c{{ i }}_{{ j }}: Sums;
  {% endfor %}
  {% endfor %}
  {% for j in range(fragments.1) %}
  var q0_{{ j }} = right_at(x, 0u, {{ j }}u);
  var q1_{{ j }}: Right;
  {% endfor %}

  for (var slice = 0u; slice < slices; slice++) {
    {% for step in range(steps) %}
    {% set now = step % 2 %}
    {% set early = 0 %}
    {% if loop.is_last %}
    {% set early = early_rows %}
    workgroupBarrier();
    stash_share_of_a(&from_a, lane);
    stash_share_of_b(&from_b, lane);
    // Without a condition, the compiler moves these loads down to where they are used.
    if slice + 2u < slices {
      fetch_share_of_a(&from_a, slice + 2u);
      fetch_share_of_b(&from_b, slice + 2u);
    }
    // These products keep the units busy until the stores are done.
    if working {
      {% for i in range(early) %}
      {% for j in range(fragments.1) %}
      c{{ i }}_{{ j }} = multiply_add(p1_{{ i }}, q1_{{ j }}, c{{ i }}_{{ j }});
      {% endfor %}
      {% endfor %}
    }
    workgroupBarrier();
    {% endif %}
    if working {
      {% for i in range(fragments.0) %}
      p{{ 1 - now }}_{{ i }} = left_at(y, {{ (step + 1) % steps }}u, {{ i }}u);
      {% endfor %}
      {% for j in range(fragments.1) %}
      q{{ 1 - now }}_{{ j }} = right_at(x, {{ (step + 1) % steps }}u, {{ j }}u);
      {% endfor %}
      {% for later in range(fragments.0 - early) %}
      {% set i = early + later %}
      {% for j in range(fragments.1) %}
      c{{ i }}_{{ j }} = multiply_add(p{{ now }}_{{ i }}, q{{ now }}_{{ j }}, c{{ i }}_{{ j }});
      {% endfor %}
      {% endfor %}
    }
    {% endfor %}
  }

  {% for row in range(fragments.0) %}
  {% for j in range(fragments.1) %}
  if working { store_by_rows(&finished[subgroup], 0u, N, c{{ row }}_{{ j }}); }
  workgroupBarrier();
  write_out(corner, lane, {{ row }}u, {{ j }}u);
  workgroupBarrier();
  {% endfor %}
  {% endfor %}
}
