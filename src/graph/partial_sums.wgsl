fn visit(i: u32) -> vec4f {
  return partials[i];
}
