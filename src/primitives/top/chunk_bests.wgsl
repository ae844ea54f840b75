// Finds the highest rank in each chunk of neighbouring keys. `identity` is the key of rank 0.
struct Parameters {
  count: u32, items: u32, identity: u32, input_tiles: u32, input_skip: u32, if_negative: u32, flip: u32,
}

@group(0) @binding(0) var<uniform> parameters: Parameters;
@group(0) @binding(3) var<storage, read_write> output: array<u32>;

// The best of each vector, with a gap after each chunk to keep the threads on different banks.
const VECTORS = CHUNK / 4u;
var<workgroup> bests: array<u32, TILE + TILE / VECTORS>;

fn keep_best(vector: u32, v: vec4u) {
  bests[vector + vector / VECTORS] = max(max(rank_of(v.x), rank_of(v.y)), max(rank_of(v.z), rank_of(v.w)));
}

@compute @workgroup_size(THREADS)
fn main({{ builtins }}) {
  let tile = group_index(id, groups);
  let first = tile * TILE + lane;
  if tile < whole_tiles() {
    {% for i in range(items) %}
    let v{{ i }} = load_whole(first + {{ i }}u * THREADS);
    {% endfor %}
    {% for i in range(items) %}
    keep_best({{ i }}u * THREADS + lane, v{{ i }});
    {% endfor %}
  } else {
    for (var i = 0u; i < parameters.items * THREADS; i += 4u * THREADS) {
      {% for j in range(4) %}
      keep_best(i + {{ j }}u * THREADS + lane, load(first + i + {{ j }}u * THREADS));
      {% endfor %}
    }
  }
  workgroupBarrier();
  for (var chunk = lane; chunk < TILE / VECTORS; chunk += THREADS) {
    var best = 0u;
    {% for i in range(chunk_vectors) %}
    best = max(best, bests[chunk * (VECTORS + 1u) + {{ i }}u]);
    {% endfor %}
    let at = tile * (TILE / VECTORS) + chunk;
    if at < arrayLength(&output) { output[at] = best; }
  }
}
