// Each tie is kept in one direction, toward the node with more neighbours. That leaves every node a
// list of at most √(2 ties) nodes, and each triangle is found once, where two lists meet.
// An entry of a list is twice the node, plus 1 if arcs go both ways.
{% if kernel == "orient" %}
fn visit(tie: u32) {
  let a = neighbours[rows[tie]];
  let b = neighbours[columns[tie]];
  places[tie] = u32(a < b || (a == b && rows[tie] < columns[tie]));
}

{% else if kernel == "list" %}
fn visit(tie: u32) {
  let place = places[tie];
  if places[tie + 1u] == place { return; }
  owners[place] = rows[tie];
  entries[place] = 2u * columns[tie] + arcs_of(tie) - 1u;
}

{% else if kernel == "meet" %}
// `ways` counts a triangle once for each choice of its three arcs.
fn add(node: u32, triangles: u32, choices: u32) {
  atomicAdd(&counts[node], triangles);
  if p.has_doubles != 0u { atomicAdd(&ways[node], choices); }
}

fn visit(thread: u32) {
  let tie = p.first + thread;
  let a = owners[tie];
  let b = entries[tie] >> 1u;
  var i = starts[a];
  var j = starts[b];
  let a_end = starts[a + 1u];
  let b_end = starts[b + 1u];
  var triangles = 0u;
  var all_choices = 0u;
  while i < a_end && j < b_end {
    let x = entries[i];
    let y = entries[j];
    if (x ^ y) < 2u {
      let choices = 1u << ((x & 1u) + (y & 1u) + (entries[tie] & 1u));
      add(x >> 1u, 1u, choices);
      triangles++;
      all_choices += choices;
    }
    i += u32((x >> 1u) <= (y >> 1u));
    j += u32((y >> 1u) <= (x >> 1u));
  }
  if triangles == 0u { return; }
  add(a, triangles, all_choices);
  add(b, triangles, all_choices);
}

{% else if kernel == "cluster" %}
// Fagiolo's coefficient for directed graphs (2007), of which the undirected one is a special case.
fn visit(node: u32) {
  let count = counts[node];
  if count == 0u { return; }
  let degree = f32(degrees[node]);
  let possible = degree * (degree - 1.0) - 2.0 * f32(degrees[node] - neighbours[node]);
  var found = f32(count) * select(1.0, 2.0, p.undirected != 0u);
  if p.has_doubles != 0u { found = f32(ways[node]); }
  clustering[node] = found / possible;
  // The two words hold a sum of 64 bits.
  if atomicAdd(&corners[0], count) > ~count { atomicAdd(&corners[1], 1u); }
}
{% endif %}
