// Loads from all over a long x miss the TLB, which halves their rate. This puts each workgroup's columns
// in rough order, so that neighbouring threads load from the same pages.
//
// Each word of output holds a column index without its lowest four bits, and the entry that the
// column belongs to. One more word for each thread holds the dropped bits. The order within a
// bucket does not change the product.
struct Parameters { count: u32, columns_skip: u32, bucket_shift: u32 }

@group(0) @binding(0) var<uniform> parameters: Parameters;
@group(0) @binding(1) var<storage, read_write> output: array<u32>;
@group(0) @binding(2) var<storage, read> tasks: array<vec4u>;
@group(0) @binding(3) var<storage, read> columns: array<u32>;

alias T = u32;
fn combine(a: T, b: T) -> T { return a + b; }
fn identity() -> T { return 0u; }

const THREADS = {{ threads }}u;
const CAPACITY = THREADS * {{ items }}u;
var<workgroup> buckets: array<atomic<u32>, THREADS>;
var<workgroup> entries: array<u32, CAPACITY>;

fn column_of(task: vec4u, entry: u32) -> u32 {
  if entry >= task.w { return 0u; }
  return columns[parameters.columns_skip + task.z + entry];
}

@compute @workgroup_size(THREADS)
fn main({{ builtins }}) {
  let group = group_index(id, groups);
  if group >= parameters.count { return; }
  let task = tasks[group];
  atomicStore(&buckets[lane], 0u);
  workgroupBarrier();
  for (var entry = lane; entry < task.w; entry += THREADS) {
    atomicAdd(&buckets[column_of(task, entry) >> parameters.bucket_shift], 1u);
  }
  workgroupBarrier();
  atomicStore(&buckets[lane], workgroup_scan(lane, atomicLoad(&buckets[lane])).before);
  workgroupBarrier();
  for (var entry = lane; entry < CAPACITY; entry += THREADS) {
    var place = entry;
    if entry < task.w { place = atomicAdd(&buckets[column_of(task, entry) >> parameters.bucket_shift], 1u); }
    entries[place] = entry;
  }
  workgroupBarrier();

  let words = group * (CAPACITY + THREADS) + lane;
  var low_bits = 0u;
  for (var i = 0u; i < {{ items }}u; i++) {
    let entry = entries[i * THREADS + lane];
    let column = column_of(task, entry);
    output[words + i * THREADS] = column / 16u * CAPACITY + entry;
    low_bits |= (column % 16u) << (4u * i);
  }
  output[words + CAPACITY] = low_bits;
}
