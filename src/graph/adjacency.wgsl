// If entries are mirrored, arc 2e is entry e and arc 2e + 1 is its mirror image.
{% if kernel == "look_up" %}
fn visit(i: u32) {
  if p.first != 0u { order[i] = i; }
  let entry = order[i] >> p.mirrored;
  let is_image = (order[i] & p.mirrored) != 0u;
  if (p.of_rows != 0u) != is_image { keys[i] = rows[entry]; } else { keys[i] = columns[entry]; }
  // The image of a diagonal entry goes to a row past the last, which is dropped.
  if is_image && p.of_rows != 0u && rows[entry] == columns[entry] { keys[i] = p.row_count; }
}

{% else if kernel == "mark" %}
fn visit(i: u32) {
  if rows[i] == p.row_count { return; }
  // The index is clamped because wgpu evaluates both sides of `||`.
  let previous = max(i, 1u) - 1u;
  if i == 0u || rows[i] != rows[previous] || columns[i] != columns[previous] {
    is_new[i] = 1u;
  } else if p.mirrored == 0u || rows[i] <= columns[i] {
    atomicAdd(&repeated[0], 1u);
  }
}

{% else if kernel == "compact" %}
fn visit(i: u32) {
  if rows[i] == p.row_count { return; }
  // Clamped like `previous` above, so `next == i` marks the last entry.
  let next = min(i + 1u, p.count - 1u);
  if next == i || rows[next] == p.row_count { starts[places[i + 1u]] = i + 1u; }
  let place = places[i];
  if places[i + 1u] == place { return; }
  kept_rows[place] = rows[i];
  kept_columns[place] = columns[i];
  starts[place] = i;
}

{% else if kernel == "offsets" %}
fn visit(row: u32) {
  var low = 0u;
  var high = p.entries;
  while low < high {
    let middle = (low + high) / 2u;
    if rows[middle] < row { low = middle + 1u; } else { high = middle; }
  }
  offsets[row] = low;
}

{% else if kernel == "weigh" %}
// Writes the weight of every arc, or only of the last arc in each run of repeats.
fn visit(i: u32) {
  var at = i;
  if p.all == 0u { at = starts[i + 1u] - 1u; }
  output[i] = p.scale;
  if p.weighted != 0u { output[i] *= weights[order[at] >> p.mirrored]; }
}
{% endif %}
