// now[2] is k, the core that is being peeled. A node leaves once its degree is down to k.
{% if kernel == "lowest" %}
// When no node is left to peel, k rises to the lowest degree that remains.
fn visit(node: u32) {
  let degree = degrees[node];
  if atomicLoad(&next[0]) == 0u && degree > now[2] && degree < atomicLoad(&next[1]) { atomicMin(&next[1], degree); }
}

{% else %}
// A node leaves only once.
fn claim(node: u32) -> bool { return true; }

{% if kernel == "leave" %}
fn visit(node: u32) {
  let k = atomicLoad(&next[1]);
  if degrees[node] != k { return; }
  cores[node] = k;
  enqueue(node);
}

{% else %}
fn value_of(node: u32) -> u32 { return now[2]; }

fn further(k: u32, tie: u32) -> u32 { return k; }
fn may_improve(other: u32, k: u32) -> bool { return atomicLoad(&degrees[other]) > k; }

fn improves(node: u32, k: u32, tie: u32, other: u32) -> bool {
  if other == node { return false; }
  let before = atomicSub(&degrees[other], arcs_of(tie));
  if before <= k || before - arcs_of(tie) > k { return false; }
  cores[other] = k;
  return true;
}
{% endif %}
{% endif %}
