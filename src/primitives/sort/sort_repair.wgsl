// Checks and repairs a tile that sort_scatter.wgsl has ranked by arrival.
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

// Compares two keys by this pass's digit and all the bits below it.
fn comes_after(a: Key, b: Key) -> bool {
  let so_far = ((parameters.mask + 1u) << (parameters.shift % 32u)) - 1u;
  {% if wide %}
  let compared = select(vec2(so_far, 0u), vec2(0xffffffffu, so_far), parameters.shift >= 32u);
  let p = (unsigned(a) ^ parameters.flip) & compared;
  let q = (unsigned(b) ^ parameters.flip) & compared;
  return (p.y > q.y) | ((p.y == q.y) & (p.x > q.x));
  {% else %}
  return ((unsigned(a) ^ parameters.flip.y) & so_far) > ((unsigned(b) ^ parameters.flip.y) & so_far);
  {% endif %}
}

// Swaps neighbours until none is out of order. No key has far to go, because it is among the right
// team's keys with the right digit.
fn repair(lane: u32, in_tile: u32) {
  loop {
    var swapped = false;
    {% for parity in range(2) %}
    for (var place = 2u * lane + {{ parity }}u; place + 1u < in_tile; place += 2u * THREADS) {
      let a = staged(place);
      let b = staged(place + 1u);
      if comes_after(a, b) {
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
