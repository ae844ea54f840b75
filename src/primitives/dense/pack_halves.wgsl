// Sets halves to alpha times floats, plus beta times themselves. Each thread writes one word, which
// holds two halves. If the first or last word has a half that lies outside the output, that half is
// left unchanged.
struct Parameters { count: u32, skip: u32, alpha: f32, beta: f32 }

@group(0) @binding(0) var<uniform> parameters: Parameters;
@group(0) @binding(1) var<storage, read> floats: array<f32>;
@group(0) @binding(2) var<storage, read_write> words: array<u32>;

@compute @workgroup_size(256)
fn main({{ builtins }}) {
  let word = parameters.skip / 2u + group_index(id, groups) * 256u + lane;
  let index = word * 2u + vec2(0u, 1u) - parameters.skip;
  let inside = index < vec2(parameters.count);
  if !any(inside) { return; }
  let at = select(vec2u(), index, inside);
  var values = parameters.alpha * vec2(floats[at.x], floats[at.y]);
  if parameters.beta != 0 { values += parameters.beta * unpack2x16float(words[word]); }
  var packed = pack2x16float(select(vec2f(), values, inside));
  if !all(inside) { packed |= words[word] & select(0x0000ffffu, 0xffff0000u, inside.x); }
  words[word] = packed;
}
