// Keeps some of the input's elements. A workgroup loads a tile into workgroup memory, where each thread
// tests a run of neighbouring elements. The kept elements are packed there, and written out together.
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
// This is odd, so that threads that step through their runs use different banks.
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
var<workgroup> room: array<u32, TILE>;
{% if test == "flags" %}
// Bit i of a thread's word is the flag of the element that it loaded i-th.
var<workgroup> flag_bits: array<u32, THREADS>;
{% endif %}

// Where the tile's elements go: the kept ones to `kept_to`, and the others to `others_to`.
struct Shares { in_tile: u32, kept: u32, kept_to: u32, others_to: u32 }

{% for name in written %}
fn write_{{ name }}(lane: u32, shares: Shares) {
  for (var i = lane; i < shares.{% if partitions %}in_tile{% else %}kept{% endif %}; i += THREADS) {
    let to = {% if partitions %}select(shares.others_to - shares.kept, shares.kept_to, i < shares.kept){% else %}shares.kept_to{% endif %} + i;
    {{ name }}[parameters.{{ name }}_skip + to] = room[i];
  }
}
{% endfor %}

@compute @workgroup_size(THREADS)
fn main({{ builtins }}) {
  {% if phase == "single" %}
  let tile = share_ticket(lane, draw_ticket(lane), groups);
  {% else %}
  let tile = group_index(id, groups);
  {% endif %}
  let tiles = (max(parameters.count, 1u) - 1u) / TILE + 1u;
  if tile >= tiles { return; }
  let first = tile * TILE;
  let in_tile = min(parameters.count - first, TILE);
  let run = lane * ITEMS;

  {% for i in range(items) %}
  let loaded{{ i }} = input[parameters.input_skip + inside(first + {{ i }}u * THREADS + lane)];
  {% endfor %}
  {% if test == "flags" %}
  var bits = 0u;
  {% for i in range(items) %}
  bits |= u32(flags[parameters.flags_skip + inside(first + {{ i }}u * THREADS + lane)] != 0u) << {{ i }}u;
  {% endfor %}
  flag_bits[lane] = bits;
  {% else if test == "runs" %}
  var previous = input[parameters.input_skip + max(first, 1u) - 1u];
  {% endif %}
  {% for i in range(items) %}
  room[{{ i }}u * THREADS + lane] = loaded{{ i }};
  {% endfor %}
  workgroupBarrier();

  // Bit i is set if element i of the thread's run is kept.
  var keeps = 0u;
  {% if test == "runs" %}
  if lane > 0u { previous = room[run - 1u]; }
  keeps = u32(first + run == 0u);
  {% endif %}
  {% for i in range(items) %}
  let x{{ i }} = room[run + {{ i }}u];
  {% if test == "flags" %}
  keeps |= ((flag_bits[(run + {{ i }}u) % THREADS] >> ((run + {{ i }}u) / THREADS)) & 1u) << {{ i }}u;
  {% else if test == "predicate" %}
  keeps |= u32(passes(bitcast<T>(x{{ i }}), inside(first + run + {{ i }}u))) << {{ i }}u;
  {% else %}
  keeps |= u32(x{{ i }} != previous) << {{ i }}u;
  previous = x{{ i }};
  {% endif %}
  {% endfor %}
  keeps &= (1u << min(in_tile - min(run, in_tile), ITEMS)) - 1u;
  let scanned = workgroup_scan(lane, countOneBits(keeps));

  {% for name in written %}
  {
    var place = scanned.before;
    {% for i in range(items) %}
    {% if name == "output" %}
    let item{{ i }} = x{{ i }};
    {% else %}
    let item{{ i }} = first + run + {{ i }}u;
    {% endif %}
    if (keeps & (1u << {{ i }}u)) != 0u {
      room[place] = item{{ i }};
      place++;
    }{% if partitions %} else {
      room[scanned.total + run + {{ i }}u - place] = item{{ i }};
    }{% endif %}

    {% endfor %}
  }
  {% if name == "output" %}
  {% if phase == "single" %}
  let prefix = look_back(tile, lane, scanned.total);
  let shares = Shares(in_tile, scanned.total, prefix, 0u);
  {% else %}
  let prefix = prefixes[tile];
  let shares = Shares(in_tile, scanned.total, prefix, prefixes[arrayLength(&prefixes) - 1u] + first - prefix);
  {% endif %}
  {% endif %}
  workgroupBarrier();
  write_{{ name }}(lane, shares);
  {% if not loop.is_last %}
  workgroupBarrier();
  {% endif %}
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
