// Quantised weights times a vector. A workgroup takes a group of 16 rows, in the order that
// quantized.hpp describes. Four neighbouring threads take the same block of four rows each, so one load
// of x serves 16 rows. With fewer, loading x would take longer than loading the weights.
struct Parameters { rows: u32, blocks: u32, y_skip: u32, zero: u32 }

const THREADS = {{ threads }}u;
const ROWS = 16u;
const SHARERS = THREADS / 4u;

@group(0) @binding(0) var<uniform> parameters: Parameters;
@group(0) @binding(1) var<storage, read_write> y: array<f32>;
@group(0) @binding(2) var<storage, read> quants: array<vec4u>;
@group(0) @binding(3) var<storage, read> scales: array<vec2u>;
@group(0) @binding(4) var<storage, read> x: array<vec4f>;

// Converting an integer to a float is slow on many devices. So a field is left where it is in its word,
// under the exponent at which its lowest bit is worth 1, and the float's leading bit is then subtracted.
// An exponent that the compiler cannot see stays in a register, and joins the mask in one instruction.
fn field(word: u32, shift: u32) -> f32 {
  let exponent = (150u - shift) << 23u;
  {% if vectors == 2 %}
  let bits = (word & (0xffu << shift)) ^ (parameters.zero + exponent + (0x80u << shift));
  return bitcast<f32>(bits) - f32((1u << (23u - shift)) + 128u);
  {% else %}
  let bits = (word & (0xfu << shift)) | (parameters.zero + exponent);
  return bitcast<f32>(bits) - f32((1u << (23u - shift)) + 8u);
  {% endif %}
}

// The fields that start at bit `shift` of each byte.
fn fields(word: u32, shift: u32) -> vec4f {
  return vec4(field(word, shift), field(word, shift + 8u), field(word >> 16u, shift), field(word >> 16u, shift + 8u));
}

@compute @workgroup_size(THREADS)
fn main({{ builtins }}) {
  let group = group_index(id, groups);
  if group * ROWS >= parameters.rows { return; }
  let run = parameters.blocks * 4u;
  var sums = vec4f();
  for (var place = lane; place < run; place += THREADS) {
    {% for r in range(4) %}
    {% for v in range(vectors) %}
    let q{{ r }}_{{ v }} = quants[(group * {{ 4 * vectors }}u + {{ r * vectors + v }}u) * run + place];
    {% endfor %}
    {% endfor %}
    let halves = scales[group * run + place];
    var block = vec4f();
    {% for v in range(2) %}
    {% for w in range(4) %}
    let x{{ v }}_{{ w }} = x[place / 4u * 8u + {{ v * 4 + w }}u];
    {% for r in range(4) %}
    {% if vectors == 2 %}
    block[{{ r }}] = add_products(block[{{ r }}], fields(q{{ r }}_{{ v }}[{{ w }}], 0u), x{{ v }}_{{ w }});
    {% else %}
    block[{{ r }}] = add_products(block[{{ r }}], fields(q{{ r }}_0[{{ w }}], {{ v * 4 }}u), x{{ v }}_{{ w }});
    {% endif %}
    {% endfor %}
    {% endfor %}
    {% endfor %}
    sums += block * vec4(unpack2x16float(halves.x), unpack2x16float(halves.y));
  }
  {% for r in range(4) %}
  shares[lane % 4u * 4u + {{ r }}u][lane / 4u] = sums[{{ r }}];
  {% endfor %}
  write_rows(lane, group * ROWS);
}
