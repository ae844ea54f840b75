// A dense matrix times a vector. SHARERS threads walk along a row together, 16 bytes each at a time.
// A thread works on OWN_ROWS rows, which share its loads of x.
struct Parameters { rows: u32, columns: u32, y_skip: u32, matrix_skip: u32, x_skip: u32 }

const THREADS = {{ threads }}u;
const SHARERS = {{ sharers }}u;
const OWN_ROWS = {{ own_rows }}u;
const ROWS = THREADS / SHARERS * OWN_ROWS;
const PER_UNIT = {{ vectors * 4 }}u;

@group(0) @binding(0) var<uniform> parameters: Parameters;
@group(0) @binding(1) var<storage, read_write> y: array<f32>;
{% if aligned %}
@group(0) @binding(2) var<storage, read> matrix: array<vec4u>;
@group(0) @binding(3) var<storage, read> x: array<vec4f>;

fn x_at(column: u32) -> vec4f { return x[column / 4u]; }

fn weights_at(row: u32, unit: u32) -> array<vec4f, {{ vectors }}> {
  let v = matrix[row * (parameters.columns / PER_UNIT) + unit];
  {% if halves %}
  return array(vec4(unpack2x16float(v.x), unpack2x16float(v.y)), vec4(unpack2x16float(v.z), unpack2x16float(v.w)));
  {% else %}
  return array(bitcast<vec4f>(v));
  {% endif %}
}
{% else %}
@group(0) @binding(2) var<storage, read> matrix: array<u32>;
@group(0) @binding(3) var<storage, read> x: array<f32>;

// Columns past the end of a row load the last column again, and count as zero.
fn clamped(column: u32) -> vec4u { return min(column + vec4(0u, 1u, 2u, 3u), vec4(parameters.columns - 1u)); }

fn masked(column: u32, v: vec4f) -> vec4f {
  return select(vec4f(), v, column + vec4(0u, 1u, 2u, 3u) < vec4(parameters.columns));
}

fn x_at(column: u32) -> vec4f {
  let i = parameters.x_skip + clamped(column);
  return masked(column, vec4(x[i.x], x[i.y], x[i.z], x[i.w]));
}

fn weight(i: u32) -> f32 {
  return {% if halves %}unpack2x16float(matrix[i / 2u] >> (i % 2u * 16u)).x{% else %}bitcast<f32>(matrix[i]){% endif %};
}

fn weights_at(row: u32, unit: u32) -> array<vec4f, {{ vectors }}> {
  var weights: array<vec4f, {{ vectors }}>;
  {% for v in range(vectors) %}
  let i{{ v }} = parameters.matrix_skip + row * parameters.columns + clamped(unit * PER_UNIT + {{ v * 4 }}u);
  weights[{{ v }}] = masked(unit * PER_UNIT + {{ v * 4 }}u, vec4(weight(i{{ v }}.x), weight(i{{ v }}.y), weight(i{{ v }}.z), weight(i{{ v }}.w)));
  {% endfor %}
  return weights;
}
{% endif %}

@compute @workgroup_size(THREADS)
fn main({{ builtins }}) {
  let first_row = group_index(id, groups) * ROWS;
  if first_row >= parameters.rows { return; }
  let own = lane / SHARERS * OWN_ROWS;
  {% for r in range(own_rows) %}
  let row{{ r }} = min(first_row + own + {{ r }}u, parameters.rows - 1u);
  var sum{{ r }} = 0.0;
  {% endfor %}
  let units = (parameters.columns + PER_UNIT - 1u) / PER_UNIT;
  for (var unit = lane % SHARERS; unit < units; unit += SHARERS) {
    {% for r in range(own_rows) %}
    let weights{{ r }} = weights_at(row{{ r }}, unit);
    {% endfor %}
    {% for v in range(vectors) %}
    let x{{ v }} = x_at(unit * PER_UNIT + {{ v * 4 }}u);
    {% for r in range(own_rows) %}
    sum{{ r }} = add_products(sum{{ r }}, weights{{ r }}[{{ v }}], x{{ v }});
    {% endfor %}
    {% endfor %}
  }
  {% for r in range(own_rows) %}
  shares[own + {{ r }}u][lane % SHARERS] = sum{{ r }};
  {% endfor %}
  write_rows(lane, first_row);
}
