{% if kernel == "mark" %}
fn visit(node: u32) { atomicStore(&used[labels[node]], 1u); }

{% else if kernel == "merge" %}
// A tie inside a community goes to a row past the last, which is dropped.
fn visit(tie: u32) {
  let a = labels[rows[tie]];
  let b = labels[columns[tie]];
  merged_rows[tie] = select(a, p.communities, a == b);
  merged_columns[tie] = b;
}

{% else if kernel == "lowest" %}
// `lowest` holds each label's lowest node with all bits flipped, so that it can start as zeros.
fn visit(node: u32) { if ~node > atomicLoad(&lowest[labels[node]]) { atomicMax(&lowest[labels[node]], ~node); } }

{% else if kernel == "relabel" %}
fn visit(node: u32) { labels[node] = ~lowest[labels[node]]; }
{% endif %}
