struct Scanned { before: T, total: T }

var<workgroup> stages: array<array<T, {{ threads }}>, 2>;

// Combines one value from each thread, in order. The values go through workgroup memory, four lanes
// per step. That costs little next to the traffic to device memory, and needs no subgroups.
fn workgroup_scan(lane: u32, value: T) -> Scanned {
  var sum = value;
  workgroupBarrier();
  {% for distance in [1, 4, 16, 64, 256] %}
  {% if distance < threads %}
  stages[{{ loop.index % 2 }}][lane] = sum;
  workgroupBarrier();
  {% for k in [1, 2, 3] %}
  if lane >= {{ k * distance }}u { sum = combine(stages[{{ loop.parent.index % 2 }}][lane - {{ k * distance }}u], sum); }
  {% endfor %}
  {% endif %}
  {% endfor %}
  workgroupBarrier();
  stages[0][lane] = sum;
  workgroupBarrier();
  var before = identity();
  if lane > 0u { before = stages[0][lane - 1u]; }
  return Scanned(before, stages[0][{{ threads - 1 }}]);
}
