struct Scanned { before: T, total: T }

var<workgroup> stages: array<array<T, {{ threads }}>, 2>;

// Combines one value from each thread, in order. It goes through workgroup memory, four lanes a step:
// beside the traffic to device memory that costs little, and it needs no subgroups.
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
