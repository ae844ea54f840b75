{% if kernel == "number" %}
fn visit(i: u32) { output[i] = i; }

{% else if kernel == "hook" %}
// A parent is always lower than its child, and in the same component.
fn visit(arc: u32) {
  let a = atomicLoad(&parents[rows[arc]]);
  let b = atomicLoad(&parents[columns[arc]]);
  if a == b { return; }
  atomicMin(&parents[max(a, b)], min(a, b));
  if atomicLoad(&changed[0]) == 0u { atomicStore(&changed[0], 1u); }
}

{% else if kernel == "flatten" %}
fn visit(node: u32) {
  let parent = atomicLoad(&parents[node]);
  var root = parent;
  for (var hop = 0; hop < 32; hop++) {
    let above = atomicLoad(&parents[root]);
    if above == root { break; }
    root = above;
  }
  if root == parent { return; }
  atomicStore(&parents[node], root);
  if atomicLoad(&changed[0]) == 0u { atomicStore(&changed[0], 1u); }
}

{% else if kernel == "rank" %}
fn visit(i: u32) {
  numbers[by_size[i]] = i;
  // The index is clamped because wgpu evaluates both sides of `||`. `next == i` marks the last entry.
  let next = min(i + 1u, p.count - 1u);
  if sizes[i] > 0u && (next == i || sizes[next] == 0u) { count[0] = i + 1u; }
}

{% else if kernel == "label" %}
fn visit(node: u32) { labels[node] = numbers[labels[node]]; }
{% endif %}
