// A sweep has several turns, and each node may move in one of them, drawn anew for every sweep. If all
// nodes moved at once, neighbours would forever trade places.
//
// Each node has a hash table of the communities around it, with two slots for each of its ties:
// `keys` holds a label plus 1, and `sums` the weight of the ties to that community. A thread takes
// one tie or its two slots, so a hub is shared among many threads.
//
// Each node has three `bids`: its best score, its weight in its own community, and the chosen key.
// `state` holds the number of the turn, and what the moves have gained in sixteens of units.
fn mixed(a: u32, b: u32) -> u32 {
  var bits = (a * 0x9e3779b1u) ^ b;
  bits = (bits ^ (bits >> 16u)) * 0x85ebca6bu;
  bits = (bits ^ (bits >> 13u)) * 0xc2b2ae35u;
  return bits ^ (bits >> 16u);
}

// The low bits of a score are random, and break ties.
const TIE_BITS = 63u;

{% if kernel != "move" and kernel != "total" %}
fn has_turn(node: u32) -> bool {
  return ((mixed(node, p.seed + (state[0] >> p.turn_bits)) ^ state[0]) & ((1u << p.turn_bits) - 1u)) == 0u;
}
{% endif %}

{% if kernel == "rate" or kernel == "decide" %}
// The weight that chance would put between a node and the other members of a community.
fn expected(node: u32, label: u32, is_member: bool) -> f32 {
  let own = vec2u(strengths[2u * node], strengths[2u * node + 1u]);
  let others = vec2u(totals[2u * label], totals[2u * label + 1u]) - select(vec2u(), own, is_member);
  return p.chance * dot(vec2f(own), vec2f(others.yx));
}
{% endif %}

{% if kernel == "weigh" %}
fn visit(tie: u32) {
  let node = rows[tie];
  if !has_turn(node) { return; }
  let other = columns[tie];
  var weight = 1.0;
  if p.weighted != 0u { weight = weights[tie]; }
  if other == node || weight == 0.0 { return; }
  let key = labels[other] + 1u;
  let first = 2u * offsets[node];
  let end = 2u * offsets[node + 1u];
  var slot = first + mixed(key, 0u) % (end - first);
  // A table is at most half full, so a free slot is near.
  loop {
    var held = atomicLoad(&keys[slot]);
    if held == 0u {
      let claim = atomicCompareExchangeWeak(&keys[slot], 0u, key);
      held = select(claim.old_value, key, claim.exchanged);
    }
    if held == key { break; }
    if held != 0u { slot = select(slot + 1u, first, slot + 1u == end); }
  }
  atomicAdd(&sums[slot], max(1u, u32(weight * p.unit + 0.5)));
}

{% else if kernel == "rate" %}
// Replaces each sum with its score.
fn rate(node: u32, key: u32, sum: u32) -> u32 {
  if key == 0u { return 0u; }
  if key - 1u == labels[node] {
    atomicStore(&bids[3u * node + 1u], sum);
    return 0u;
  }
  let score = (ordered(f32(sum) - expected(node, key - 1u, false)) & ~TIE_BITS) | (mixed(key, node + state[0]) & TIE_BITS);
  if score > atomicLoad(&bids[3u * node]) { atomicMax(&bids[3u * node], score); }
  return score;
}

fn visit(tie: u32) {
  let node = rows[tie];
  if !has_turn(node) { return; }
  let pair = keys[tie];
  if all(pair == vec2u()) { return; }
  let sum = sums[tie];
  sums[tie] = vec2u(rate(node, pair.x, sum.x), rate(node, pair.y, sum.y));
}

{% else if kernel == "choose" %}
fn visit(tie: u32) {
  let node = rows[tie];
  if !has_turn(node) { return; }
  let pair = keys[tie];
  if all(pair == vec2u()) { return; }
  let best = atomicLoad(&bids[3u * node]);
  let chosen = select(vec2u(), pair, sums[tie] == vec2u(best));
  if best != 0u && any(chosen != vec2u()) { atomicMax(&bids[3u * node + 2u], max(chosen.x, chosen.y)); }
  keys[tie] = vec2u();
  sums[tie] = vec2u();
}

{% else if kernel == "decide" %}
// Leaves the chosen key only if the move gains, and the gain in place of the score.
fn visit(node: u32) {
  if !has_turn(node) { return; }
  let staying = f32(bids[3u * node + 1u]) - expected(node, labels[node], true);
  var key = bids[3u * node + 2u];
  var moving = staying;
  if key != 0u { moving = unordered(bids[3u * node] & ~TIE_BITS); }
  // A node may also be best off alone, under its own number if no one else has that label.
  if moving < 0.0 && totals[2u * node] == 0u && totals[2u * node + 1u] == 0u {
    key = node + 1u;
    moving = 0.0;
  }
  let gains = moving > staying;
  let strength = f32(strengths[2u * node]) + f32(strengths[2u * node + 1u]);
  bids[3u * node] = select(0u, u32(min(moving - staying, strength) / 16.0) + 1u, gains);
  bids[3u * node + 1u] = 0u;
  bids[3u * node + 2u] = select(0u, key, gains);
}

{% else if kernel == "move" %}
fn visit(node: u32) {
  if node == 0u { atomicAdd(&state[0], 1u); }
  let key = bids[3u * node + 2u];
  if key == 0u { return; }
  {% for k in range(2) %}
  atomicSub(&totals[2u * labels[node] + {{ k }}u], strengths[2u * node + {{ k }}u]);
  atomicAdd(&totals[2u * (key - 1u) + {{ k }}u], strengths[2u * node + {{ k }}u]);
  {% endfor %}
  labels[node] = key - 1u;
  atomicAdd(&state[1], bids[3u * node]);
  bids[3u * node] = 0u;
  bids[3u * node + 2u] = 0u;
}

{% else if kernel == "total" %}
fn visit(i: u32) { atomicAdd(&totals[2u * labels[i / 2u] + i % 2u], strengths[i]); }
{% endif %}
