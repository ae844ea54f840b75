// Keeps some of the input's elements. A tile stays in registers, as rows of 32 neighbouring elements. A team
// of 32 threads loads, tests and writes one row at a time. Only the results of the tests go through
// workgroup memory, where they become a word for each row with a bit for each kept element.
//
// In the phase `single`, a workgroup finds where its output starts by looking back. Otherwise the phase
// `count` counts what each tile keeps, and the phase `write` gets the scan of those counts.
struct Parameters {
  count: u32, items: u32, input_skip: u32, flags_skip: u32, output_skip: u32, total_skip: u32, indices_skip: u32,
  {% for name in names %}
  given{{ loop.index }}: {{ at(types, loop.index) }},
  {% endfor %}
}

@group(0) @binding(0) var<uniform> parameters: Parameters;
{% if phase != "count" or test != "flags" %}
@group(0) @binding(1) var<storage, read> input: array<u32>;
{% endif %}
{% if test == "flags" %}
@group(0) @binding(2) var<storage, read> flags: array<u32>;
{% endif %}
@group(0) @binding(3) var<storage, read_write> output: array<u32>;
{% if phase == "write" %}
// One for each tile, and then the total.
@group(0) @binding(4) var<storage, read> prefixes: array<u32>;
{% endif %}
{% if phase != "count" %}
@group(0) @binding(5) var<storage, read_write> total: array<u32>;
{% if indices %}
@group(0) @binding(6) var<storage, read_write> indices: array<u32>;
{% endif %}
{% endif %}

const THREADS = {{ threads }}u;
const ITEMS = {{ items }}u;
const TILE = THREADS * ITEMS;

// Indices past the end stand for the last element, so that all loads are issued with no branch.
fn inside(index: u32) -> u32 {
  return min(index, max(parameters.count, 1u) - 1u);
}

{% if test == "predicate" %}
alias T = {{ type }};

{{ declarations }}

fn passes(x: T, i: u32) -> bool {
  {% for name in names %}
  let {{ name }} = parameters.given{{ loop.index }};
  {% endfor %}
  return {{ condition }};
}
{% endif %}

fn is_kept(index: u32) -> bool {
  let at = inside(index);
  {% if test == "flags" %}
  let kept = flags[parameters.flags_skip + at] != 0u;
  {% else if test == "predicate" %}
  let kept = passes(bitcast<T>(input[parameters.input_skip + at]), at);
  {% else %}
  let kept = (at == 0u) | (input[parameters.input_skip + at] != input[parameters.input_skip + max(at, 1u) - 1u]);
  {% endif %}
  return kept & (index < parameters.count);
}

// One thread's share of the count of a tile.
fn combine_run(tile: u32, lane: u32) -> u32 {
  var kept = 0u;
  {% if phase == "count" %}
  {% for i in range(items) %}
  kept += u32(is_kept(tile * TILE + {{ i }}u * THREADS + lane));
  {% endfor %}
  {% else %}
  for (var i = 0u; i < parameters.items; i++) { kept += u32(is_kept(tile * TILE + i * THREADS + lane)); }
  {% endif %}
  return kept;
}

{% if phase == "count" %}
@compute @workgroup_size(THREADS)
fn main({{ builtins }}) {
  let tile = group_index(id, groups);
  let kept = workgroup_scan(lane, combine_run(tile, lane)).total;
  if lane == 0u && tile < arrayLength(&output) { output[tile] = kept; }
}
{% else %}
const TEAMS = THREADS / 32u;
// For each thread, a bit for each of its elements.
var<workgroup> verdicts: array<array<u32, 32>, TEAMS>;
// For each row, a bit for each of its elements, and the number of kept elements before the row.
var<workgroup> rows: array<array<vec2u, ITEMS>, TEAMS>;

// The same as `inside`, for a thread's element of a row in an array that starts at `skip`.
fn index_in(skip: u32, first: u32, row: u32) -> u32 {
  return min(skip + first + row * 32u, skip + inside(0xffffffffu));
}

@compute @workgroup_size(THREADS)
fn main({{ builtins }}) {
  {% if phase == "single" %}
  let tile = share_ticket(lane, draw_ticket(lane), groups);
  {% else %}
  let tile = group_index(id, groups);
  {% endif %}
  let tiles = (max(parameters.count, 1u) - 1u) / TILE + 1u;
  if tile >= tiles { return; }
  let team = lane / 32u;
  let member = lane % 32u;
  let first = tile * TILE + team * ITEMS * 32u + member;
  let own_items = min((parameters.count - min(first, parameters.count) + 31u) / 32u, ITEMS);

  {% if test != "flags" %}
  {% for i in range(items) %}
  let x{{ i }} = input[index_in(parameters.input_skip, first, {{ i }}u)];
  {% endfor %}
  {% endif %}
  var keeps = {% if test == "runs" %}u32(first == 0u){% else %}0u{% endif %};
  {% for i in range(items) %}
  {% if test == "flags" %}
  let kept{{ i }} = flags[index_in(parameters.flags_skip, first, {{ i }}u)] != 0u;
  {% else if test == "predicate" %}
  let kept{{ i }} = passes(bitcast<T>(x{{ i }}), inside(first + {{ i }}u * 32u));
  {% else %}
  let kept{{ i }} = x{{ i }} != input[index_in(parameters.input_skip, {% if i == 0 %}max(first, 1u){% else %}first{% endif %} - 1u, {{ i }}u)];
  {% endif %}
  keeps |= u32(kept{{ i }}) << {{ i }}u;
  {% endfor %}
  keeps = extractBits(keeps, 0u, own_items);
  verdicts[team][member] = keeps;
  {% if test == "flags" %}
  {% for i in range(items) %}
  var x{{ i }}: u32;
  {% endfor %}
  // Without a condition, the compiler would move each load down to its store.
  if {% if partitions %}own_items{% else %}keeps{% endif %} != 0u {
    {% for i in range(items) %}
    x{{ i }} = input[index_in(parameters.input_skip, first, {{ i }}u)];
    {% endfor %}
  }
  {% endif %}
  workgroupBarrier();

  // Each thread puts together the bits of one row.
  var own_row = 0u;
  {% for other in range(32) %}
  own_row |= ((verdicts[team][{{ other }}] >> member) & 1u) << {{ other }}u;
  {% endfor %}
  let scanned = workgroup_scan(lane, countOneBits(own_row));
  {% if phase == "single" %}
  let prefix = look_back(tile, lane, scanned.total);
  {% else %}
  let prefix = prefixes[tile];
  {% endif %}
  rows[team][member] = vec2(own_row, prefix + scanned.before);
  workgroupBarrier();

  {% if partitions %}
  let all_kept = prefixes[arrayLength(&prefixes) - 1u];
  {% endif %}
  let lower_members = (1u << member) - 1u;
  {% for i in range(items) %}
  {
    let row = rows[team][{{ i }}];
    let index = first + {{ i }}u * 32u;
    let kept = (keeps & (1u << {{ i }}u)) != 0u;
    var to = row.y + countOneBits(row.x & lower_members);
    {% if partitions %}
    to = select(all_kept + index - to, to, kept);
    {% endif %}
    if {% if partitions %}{{ i }}u < own_items{% else %}kept{% endif %} {
      output[parameters.output_skip + to] = x{{ i }};
      {% if indices %}
      indices[parameters.indices_skip + to] = index;
      {% endif %}
    }
  }
  {% endfor %}

  if lane == 0u && tile == tiles - 1u {
    total[parameters.total_skip] = prefix + scanned.total;
    {% if indices and test == "runs" %}
    indices[parameters.indices_skip + prefix + scanned.total] = parameters.count;
    {% endif %}
  }
  {% if phase == "single" %}
  if tile == 0u { clear_other_side(lane, tiles); }
  {% endif %}
}
{% endif %}
