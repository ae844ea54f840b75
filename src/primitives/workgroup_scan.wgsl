// Scans one value from each thread of a workgroup. The value is a Partial, which is a count, a part of
// a segment, or by default the shader's own T.
{% if default(partial, "T") == "count" %}
alias Partial = u32;
fn join_partials(a: Partial, b: Partial) -> Partial { return a + b; }
fn no_partial() -> Partial { return 0u; }
{% else if default(partial, "T") == "segment" %}
// x counts the ends of segments, and y has the bits of what was combined since the last end.
alias Partial = vec2u;
fn join_partials(a: Partial, b: Partial) -> Partial {
  return vec2(a.x + b.x, select(bitcast<u32>(combine(bitcast<T>(a.y), bitcast<T>(b.y))), b.y, b.x != 0u));
}
fn no_partial() -> Partial { return vec2(0u, bitcast<u32>(identity())); }
{% else %}
alias Partial = T;
fn join_partials(a: Partial, b: Partial) -> Partial { return combine(a, b); }
fn no_partial() -> Partial { return identity(); }
{% endif %}

struct Scanned { before: Partial, total: Partial }

{% if has_subgroups %}
var<workgroup> stages: array<Partial, {{ threads }} / 4>;

// A team is a subgroup, or 32 lanes of a wider one. Each team scans with shuffles, and only the teams'
// totals go through workgroup memory. WGSL does not promise that a subgroup holds neighbouring threads,
// so the self-check tests that.
fn workgroup_scan(lane: u32, value: Partial) -> Scanned {
  let last_member = countOneBits(subgroupBallot(true).x) - 1u;
  let member = lane & last_member;
  let team = lane >> countOneBits(last_member);
  var sum = value;
  {% for distance in [1, 2, 4, 8, 16] %}
  { let earlier = subgroupShuffleUp(sum, {{ distance }}u); if member >= {{ distance }}u { sum = join_partials(earlier, sum); } }
  {% endfor %}
  let in_team = subgroupShuffleUp(sum, 1u);
  workgroupBarrier();
  if member == last_member { stages[team] = sum; }
  workgroupBarrier();
  var scanned = Scanned(no_partial(), no_partial());
  {% for k in range(threads) %}
  {% if k % 32 == 0 %}
  if team == {{ k }}u / 32u { scanned.before = scanned.total; }
  scanned.total = join_partials(scanned.total, stages[{{ k }} / 32]);
  {% endif %}
  {% endfor %}
  // Narrower subgroups make more teams.
  for (var k = {{ threads }}u / 32u; k < ({{ threads }}u >> countOneBits(last_member)); k++) {
    if team == k { scanned.before = scanned.total; }
    scanned.total = join_partials(scanned.total, stages[k]);
  }
  if member > 0u { scanned.before = join_partials(scanned.before, in_team); }
  return scanned;
}
{% else %}
var<workgroup> stages: array<array<Partial, {{ threads }}>, 2>;

// The values go through workgroup memory, four lanes per step.
fn workgroup_scan(lane: u32, value: Partial) -> Scanned {
  var sum = value;
  workgroupBarrier();
  {% for distance in [1, 4, 16, 64, 256] %}
  {% if distance < threads %}
  stages[{{ loop.index % 2 }}][lane] = sum;
  workgroupBarrier();
  {% for k in [1, 2, 3] %}
  if lane >= {{ k * distance }}u { sum = join_partials(stages[{{ loop.parent.index % 2 }}][lane - {{ k * distance }}u], sum); }
  {% endfor %}
  {% endif %}
  {% endfor %}
  workgroupBarrier();
  stages[0][lane] = sum;
  workgroupBarrier();
  var before = no_partial();
  if lane > 0u { before = stages[0][lane - 1u]; }
  return Scanned(before, stages[0][{{ threads - 1 }}]);
}
{% endif %}
