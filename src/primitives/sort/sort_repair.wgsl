// Checks and repairs the order of a tile that sort_scatter.wgsl has ranked by arrival.
var<workgroup> raised: atomic<u32>;
var<workgroup> verdict: u32;

fn start_checking() {
  atomicStore(&raised, 0u);
  verdict = 0u;
}

fn any_thread(lane: u32, flag: bool) -> bool {
  if flag { atomicStore(&raised, 1u); }
  workgroupBarrier();
  if lane == 0u { verdict = atomicExchange(&raised, 0u); }
  return workgroupUniformLoad(&verdict) != 0u;
}

// What the words in the room must be ordered by. For keys, that is this pass's digit and all the bits below.
fn order_of(word: u32) -> u32 {
  {% if checks == "keys" %}
  return (unsigned(word) ^ parameters.flip.y) & (((parameters.mask + 1u) << parameters.shift) - 1u);
  {% else %}
  return word;
  {% endif %}
}

// Checks a run of neighbouring words for each thread.
fn finds_disorder(lane: u32, in_tile: u32) -> bool {
  let run = lane * ITEMS;
  var falls = 0u;
  {% for i in range(items + 1) %}
  let order{{ i }} = order_of(staged({% if i < items %}run + {{ i }}u{% else %}min(run + ITEMS, TILE - 1u){% endif %}));
  {% endfor %}
  {% for i in range(items) %}
  falls |= u32(order{{ i }} > order{{ i + 1 }}) << {{ i }}u;
  {% endfor %}
  return (falls != 0u) & (run + countTrailingZeros(falls) + 1u < in_tile) & (parameters.repairs != 0u);
}

// Swaps neighbours until none is out of order. No word has far to go, because it is among the right
// team's words with the right digit.
fn repair(lane: u32, in_tile: u32) {
  loop {
    var swapped = false;
    {% for parity in range(2) %}
    for (var place = 2u * lane + {{ parity }}u; place + 1u < in_tile; place += 2u * THREADS) {
      let a = staged(place);
      let b = staged(place + 1u);
      if order_of(a) > order_of(b) {
        stage(place, b);
        stage(place + 1u, a);
        swapped = true;
      }
    }
    workgroupBarrier();
    {% endfor %}
    if !any_thread(lane, swapped) { break; }
  }
}
