// The parameters and the output of run_tiles.wgsl, and of segment_carries.wgsl after it.
struct Parameters {
  count: u32, tiles: u32, record_words: u32, identity: u32, input_tiles: u32, input_skip: u32, keys_skip: u32,
  run_keys_skip: u32, output_skip: u32,
}

@group(0) @binding(3) var<storage, read_write> output: array<T>;

fn finish(run: u32, total: T) {
  output[parameters.output_skip + run] = total;
}
