// A 3×3 filter over an image of u32 pixels. Each workgroup makes a tile 16 wide and 64 high, four
// pixels a thread. A row runs on into the next, and the input has rows to spare, so there is no edge.
struct Parameters { tiles: u32 }

@group(0) @binding(0) var<uniform> parameters: Parameters;
@group(0) @binding(1) var<storage, read_write> output: array<u32>;
@group(0) @binding(2) var<storage, read> input: array<u32>;

const WIDTH = {{ width }}u;
{% if pitch > 0 %}
const PITCH = {{ pitch }}u;
var<workgroup> staged: array<u32, PITCH * 66u>;
{% endif %}

fn pixel(corner: u32, x: u32, y: u32) -> u32 {
  {% if pitch > 0 %}
  return staged[y * PITCH + x];
  {% else %}
  return input[corner + y * WIDTH + x];
  {% endif %}
}

fn filtered(corner: u32, x: u32, y: u32) -> u32 {
  var sum = 0u;
  {% for dy in range(3) %}
  {% for dx in range(3) %}
  sum += {{ dy * 3 + dx + 1 }}u * pixel(corner, x + {{ dx }}u, y + {{ dy }}u);
  {% endfor %}
  {% endfor %}
  return sum;
}

@compute @workgroup_size(256)
fn main({{ builtins }}) {
  let tile = group_index(id, groups);
  if tile >= parameters.tiles { return; }
  let corner = tile / (WIDTH / 16u) * 64u * WIDTH + tile % (WIDTH / 16u) * 16u;
  {% if pitch > 0 %}
  {% for part in range(5) %}
  {
    let i = lane + {{ part * 256 }}u;
    if i < 18u * 66u { staged[i / 18u * PITCH + i % 18u] = input[corner + i / 18u * WIDTH + i % 18u]; }
  }
  {% endfor %}
  workgroupBarrier();
  {% endif %}

  let x = lane % 16u;
  {% for part in range(4) %}
  { let y = lane / 16u + {{ part * 16 }}u; output[corner + y * WIDTH + x] = filtered(corner, x, y); }
  {% endfor %}
}
