// The kernels in which each word of the output takes one simple step. A thread takes four words, and loads
// all that it needs before it stores any.
//
//   gather, scatter  move elements of WORDS words by their indices
//   axpy             adds a multiple of the input to the output
//   bytes            copies bytes that need not start or end with a word; the input may repeat
struct Parameters {
  count: u32, output_skip: u32, input_skip: u32, extra_skip: u32,
  {% if kernel == "axpy" %}
  alpha: f32, has_factor: u32,
  {% else if kernel == "bytes" %}
  // `count` is in words of the output. The first and the last keep the bytes outside these masks.
  first_mask: u32, last_mask: u32, input_lead: u32, period: u32,
  {% else %}
  // The number of elements in the array that the indices point into.
  bound: u32,
  {% endif %}
}

alias T = {% if kernel == "axpy" %}f32{% else %}u32{% endif %};

@group(0) @binding(0) var<uniform> parameters: Parameters;
@group(0) @binding(1) var<storage, read_write> output: array<T>;
@group(0) @binding(2) var<storage, read> input: array<T>;
{% if kernel != "bytes" %}
// The indices, or the factor of axpy.
@group(0) @binding(3) var<storage, read> extra: array<T>;
{% endif %}

const WORDS = {{ words }}u;
const NOWHERE = 0xffffffffu;

struct Store { at: u32, value: T }

fn store_for(word: u32) -> Store {
  {% if kernel == "axpy" %}
  let scale = parameters.alpha * select(1.0, extra[parameters.extra_skip], parameters.has_factor != 0u);
  return Store(word, output[parameters.output_skip + word] + scale * input[parameters.input_skip + word]);
  {% else if kernel == "bytes" %}
  // `input_skip` may be one word before the binding, but the mask then drops that word.
  let last = arrayLength(&input) - 1u;
  let at = parameters.input_skip + word % parameters.period;
  var value = input[min(at, last)];
  if parameters.input_lead != 0u {
    value = (value >> (8u * parameters.input_lead)) | (input[min(at + 1u, last)] << (32u - 8u * parameters.input_lead));
  }
  let mask = select(NOWHERE, parameters.first_mask, word == 0u) & select(NOWHERE, parameters.last_mask, word + 1u == parameters.count);
  if mask != NOWHERE { value = (value & mask) | (output[parameters.output_skip + word] & ~mask); }
  return Store(word, value);
  {% else %}
  let index = extra[parameters.extra_skip + word / WORDS];
  let inside = index < parameters.bound;
  let indexed = select(0u, index, inside) * WORDS + word % WORDS;
  {% if kernel == "gather" %}
  return Store(word, select(0u, input[parameters.input_skip + indexed], inside));
  {% else %}
  return Store(select(NOWHERE, indexed, inside), input[parameters.input_skip + word]);
  {% endif %}
  {% endif %}
}

@compute @workgroup_size(256)
fn main({{ builtins }}) {
  let first = group_index(id, groups) * 1024u + lane;
  let words = parameters.count * WORDS;
  if first >= words { return; }
  // Past the end, a thread takes its first word again.
  {% for i in range(4) %}
  let store{{ i }} = store_for(select(first, first + {{ i * 256 }}u, first + {{ i * 256 }}u < words));
  {% endfor %}
  {% for i in range(4) %}
  if first + {{ i * 256 }}u < words && store{{ i }}.at != NOWHERE { output[parameters.output_skip + store{{ i }}.at] = store{{ i }}.value; }
  {% endfor %}
}
