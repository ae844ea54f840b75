// `next` is a sparse product, and `scores` is the vector that is iterated.
{% if kernel == "fill" %}
fn visit(i: u32) { output[i] = p.value; }

{% else if kernel == "norms" %}
fn visit(i: u32) -> vec4f {
  let y = next[i];
  let x = scores[i];
  return vec4f(y, y * y, x * y, x * x);
}

{% else if kernel == "divide" %}
fn visit(i: u32) { scores[i] /= select(norms[0].x, sqrt(norms[0].y), p.power == 2u); }

{% else if kernel == "invert" %}
// Division is accurate only over a limited range. A total below 1e-37 is negligible next to the
// largest weight, so it counts as zero.
fn visit(i: u32) {
  let total = f32(weight_out[i]);
  inverses[i] = select(0.0, 1.0 / total, total > 1e-37);
}

{% else if kernel == "pagerank" %}
// Takes the new ranks, and also sums the rank of the nodes that have no outgoing arcs.
fn visit(i: u32) -> vec4f {
  let rank = next[i];
  let inverse = inverses[i];
  let change = abs(rank - scores[i]);
  scores[i] = rank;
  portions[i] = rank * inverse;
  return vec4f(change, rank, select(0.0, rank, inverse == 0.0), 0.0);
}

{% else %}
fn visit(i: u32) -> vec4f {
  let old = scores[i];
  var score = next[i];
  {% if kernel == "hits" %}
  score = select(old, score / norms[0].x, norms[0].x > 0.0);
  {% else if kernel == "eigenvector" %}
  // The new scores are x + y/|y|, scaled to unit length, where x is the old vector and y is the
  // product. Adding x keeps the scores of a bipartite graph from oscillating.
  let n = norms[0];
  let shrink = inverseSqrt(n.y);
  score = select(old, (old + score * shrink) * inverseSqrt(n.w + 2.0 * n.z * shrink + 1.0), n.y > 0.0);
  {% endif %}
  scores[i] = score;
  return vec4f(abs(score - old), score, 0.0, 0.0);
}
{% endif %}
