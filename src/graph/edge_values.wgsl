{% if kernel == "flag" %}
fn visit(arc: u32) {
  var listed = p.undirected == 0u || rows[arc] <= columns[arc];
  if p.chooses != 0u { listed = listed && chosen[arc] != 0u; }
  places[arc] = u32(listed);
}

{% else if kernel == "list" %}
fn visit(arc: u32) {
  let place = places[arc];
  if places[arc + 1u] == place { return; }
  sources[place] = rows[arc];
  targets[place] = columns[arc];
  listed[place] = p.factor;
  if p.has_values != 0u { listed[place] *= values[arc]; }
}
{% endif %}
