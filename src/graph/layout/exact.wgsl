// Exact repulsion between all pairs of nodes. A workgroup takes a block of nodes and a slice of the
// other nodes, and passes the slice through workgroup memory a tile at a time. Slicing fills the
// device even when there are few nodes. One dispatch covers only a span of each slice, so that no
// dispatch runs for long.
struct Parameters { nodes: u32, slices: u32, span: u32, first: u32, workgroups: u32 }

@group(0) @binding(0) var<uniform> p: Parameters;
@group(0) @binding(1) var<storage, read_write> partials: array<vec4f>;
@group(0) @binding(2) var<storage, read> bodies: array<vec4f>;

const THREADS = {{ threads }}u;
var<workgroup> tile: array<vec4f, THREADS>;

@compute @workgroup_size(THREADS)
fn main({{ builtins }}) {
  let group = group_index(id, groups);
  if group >= p.workgroups { return; }
  let slice = group % p.slices;
  {% for t in range(items) %}
  let node{{ t }} = (group / p.slices * {{ items }}u + {{ t }}u) * THREADS + lane;
  let place{{ t }} = place_of(bodies[min(node{{ t }}, p.nodes - 1u)]);
  var field{{ t }} = V();
  {% endfor %}

  let begin = p.first + slice * p.span;
  for (var start = begin; start < min(begin + p.span, p.nodes); start += THREADS) {
    workgroupBarrier();
    tile[lane] = select(vec4f(), bodies[min(start + lane, p.nodes - 1u)], start + lane < p.nodes);
    workgroupBarrier();
    var closeness = 0.0;
    for (var run = 0u; run < THREADS; run += 32u) {
      {% for k in range(32) %}
      {
        let other = tile[(run & (THREADS - 32u)) + {{ k }}u];
        {% for t in range(items) %}
        let d{{ t }} = place{{ t }} - place_of(other);
        let push{{ t }} = other.w / softened_square(d{{ t }}, SOFTENING);
        field{{ t }} += d{{ t }} * push{{ t }};
        closeness += push{{ t }};
        {% endfor %}
      }
      {% endfor %}
    }
    // This loop runs only for a node's own tile, or when two nodes are at the same point.
    for (var k = 0u; k < THREADS && closeness > 0.5 / SOFTENING; k++) {
      {% for t in range(items) %}
      if all(place{{ t }} == place_of(tile[k])) { field{{ t }} += nudge(node{{ t }}, start + k) * tile[k].w; }
      {% endfor %}
    }
  }

  {% for t in range(items) %}
  if node{{ t }} < p.nodes {
    let at = slice * p.nodes + node{{ t }};
    partials[at] = packed(field{{ t }}, 0.0) + select(vec4f(), partials[at], p.first > 0u);
  }
  {% endfor %}
}
