// Compares one answer with the expected words, and overwrites the answer for the next repeat. The
// shader counts the words that are right, so a run that does nothing cannot pass.
struct Parameters { slot: u32, seed: u32, next_seed: u32 }
struct Verdict { right: atomic<u32>, wrong: atomic<u32>, index: u32, found: u32, expected: u32 }

@group(0) @binding(0) var<uniform> parameters: Parameters;
@group(0) @binding(1) var<storage, read_write> words: array<u32>;
@group(0) @binding(2) var<storage, read_write> verdicts: array<Verdict>;
{% if not patterns %}
@group(0) @binding(3) var<storage, read> answer: array<u32>;
{% endif %}

// Every word has its own value. An odd seed gives the inverse of the even seed before it, so that
// every bit is tested as both 0 and 1. Seed 0 stands for new memory, which is all zeros.
fn pattern(seed: u32, i: u32) -> u32 {
  let h = (i + seed / 2u * 0x632be5abu) * 0x9e3779b1u;
  return select(((h ^ (h >> 15u)) * 0x85ebca6bu) ^ (0u - seed % 2u), 0u, seed == 0u);
}

var<workgroup> right: atomic<u32>;

@compute @workgroup_size(256)
fn main({{ builtins }}) {
  if lane == 0u { atomicStore(&right, 0u); }
  workgroupBarrier();
  let first = group_index(id, groups) * 4096u + lane;
  {% for i in range(16) %}
  let found{{ i }} = words[first + {{ i * 256 }}u];
  {% endfor %}
  var count = 0u;
  {% for i in range(16) %}
  {
    let i = first + {{ i * 256 }}u;
    let expected = {% if patterns %}pattern(parameters.seed, i){% else %}answer[i]{% endif %};
    if found{{ i }} == expected {
      count++;
    } else if atomicAdd(&verdicts[parameters.slot].wrong, 1u) == 0u {
      verdicts[parameters.slot].index = i;
      verdicts[parameters.slot].found = found{{ i }};
      verdicts[parameters.slot].expected = expected;
    }
    words[i] = {% if patterns %}pattern(parameters.next_seed, i){% else %}parameters.next_seed{% endif %};
  }
  {% endfor %}
  atomicAdd(&right, count);
  workgroupBarrier();
  if lane == 0u { atomicAdd(&verdicts[parameters.slot].right, atomicLoad(&right)); }
}
