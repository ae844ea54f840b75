// Compares every word with its counterpart in the first period. It counts the words that agree, so
// that a run of this shader that does nothing cannot pass.
struct Parameters { period: u32, rise: u32 }
// `index` and `found` describe the first unequal word that any thread came upon.
struct Verdict { equal: atomic<u32>, unequal: atomic<u32>, index: u32, found: u32 }

@group(0) @binding(0) var<uniform> parameters: Parameters;
@group(0) @binding(1) var<storage, read> words: array<u32>;
@group(0) @binding(2) var<storage, read_write> verdict: Verdict;

@compute @workgroup_size({{ threads }})
fn main({{ builtins }}) {
  let first = group_index(id, groups) * {{ tile }}u;
  let end = min(first + {{ tile }}u, arrayLength(&words));
  let stride = {{ threads }}u % parameters.period;
  var counterpart = (first + lane) % parameters.period;
  let rise = {{ threads }}u / parameters.period * parameters.rise;
  var risen = (first + lane) / parameters.period * parameters.rise;
  var equal = 0u;
  for (var i = first + lane; i < end; i += {{ threads }}u) {
    if words[i] != words[counterpart] + risen {
      if atomicAdd(&verdict.unequal, 1u) == 0u { verdict.index = i; verdict.found = words[i]; }
      break;
    }
    equal++;
    counterpart += stride;
    risen += rise + select(0u, parameters.rise, counterpart >= parameters.period);
    counterpart -= select(0u, parameters.period, counterpart >= parameters.period);
  }
  atomicAdd(&verdict.equal, equal);
}
