// The render pass: turns the layers into colours, and draws the labels. Colours are premultiplied
// by their opacity, and the whole picture is opaque.

@group(0) @binding(4) var<storage, read> layers: array<u32>;
@group(0) @binding(5) var<storage, read> findings: array<u32>;
@group(0) @binding(8) var<storage, read> labels: array<Label>;
@group(0) @binding(9) var<storage, read> boxes: array<vec4f>;
@group(0) @binding(10) var<storage, read> pinned: array<u32>;
@group(0) @binding(11) var texts: texture_2d<f32>;

// Where Findings has its field `ink`.
const INK = 10;

fn over(under: vec4f, colour: vec3f, opacity: f32) -> vec4f { return mix(under, vec4f(colour, 1.0), opacity); }

fn text_colour() -> vec3f { return mix(vec3f(0.1, 0.12, 0.14), vec3f(0.92), frame.dark); }
// The style sheet's --card.
fn paper_colour() -> vec3f { return mix(vec3f(1.0), vec3f(30.0, 33.0, 39.0) / 255.0, frame.dark); }

// `cover` is how much of the pixel nodes cover in all, which is what shows where many are tiny.
fn with_disc(under: vec4f, key: u32, pixel: vec2f, cover: f32) -> vec4f {
  let node = node_of(key);
  let radius = radius_of(node, key >= LIT);
  let apart = distance(pixel, place_of(node));
  var colour = unpack4x8unorm(styles[node].colour).rgb;
  colour = mix(colour, vec3f(1.0), 0.12 * frame.dark);
  // A darker rim tells overlapping discs of one colour apart.
  colour *= 1.0 - 0.3 * saturate(apart - radius + frame.ratio + 0.5) * saturate(radius / frame.ratio / 2.0 - 1.0);
  if radius > 2.0 && pinned[node] != 0u { colour = mix(colour, text_colour(), coverage(apart, 0.4 * radius)); }
  if key < LIT { colour = mix(colour, paper_colour(), 0.82); }
  return over(under, colour, max(coverage(apart, radius), cover));
}

// `ring` is a node's place and radius.
fn with_ring(under: vec4f, ring: vec3f, pixel: vec2f) -> vec4f {
  let off = abs(distance(pixel, ring.xy) - ring.z - 2.5 * frame.ratio);
  return over(under, text_colour(), saturate(0.8 * frame.ratio + 0.5 - off));
}

fn ring_of(node: u32) -> vec3f {
  if node == NONE { return vec3f(-1e3, -1e3, 0.0); }
  return vec3f(place_of(node), radius_of(node, true));
}

struct Sheet {
  @builtin(position) place: vec4f,
  @location(0) @interpolate(flat) hovered: vec3f,
  @location(1) @interpolate(flat) selected: vec3f,
  @location(2) @interpolate(flat) edge_opacity: f32,
}

// One triangle covers the canvas.
@vertex
fn sheet(@builtin(vertex_index) corner: u32) -> Sheet {
  // The more ink there is in view, the fainter each edge, so that edges never fill the picture.
  let edges_per_pixel = 64.0 * f32(findings[INK]) / (frame.size.x * frame.size.y);
  let dimming = select(1.0, 0.25, frame.selected != NONE || frame.group != NONE);
  let opacity = dimming * min(0.7 * frame.ratio, 0.16 / max(edges_per_pixel, 1e-6));
  let place = vec2f(vec2u(corner & 1u, corner >> 1u)) * 4.0 - 1.0;
  return Sheet(vec4f(place, 0.0, 1.0), ring_of(frame.hovered), ring_of(frame.selected), opacity);
}

@fragment
fn shade(sheet: Sheet) -> @location(0) vec4f {
  let place = sheet.place.xy;
  let pixel = vec2i(place);
  let ink = sheet.edge_opacity * f32(layers[word_at(EDGES, pixel)]) / WHOLE;
  var colour = over(vec4f(paper_colour(), 1.0), mix(vec3f(0.42, 0.45, 0.5), vec3f(0.56, 0.6, 0.66), frame.dark), 0.8 * ink / (1.0 + ink));
  let solid = layers[word_at(SOLID, pixel)];
  let fringe = layers[word_at(FRINGE, pixel)];
  var lit_ink = 0.0;
  if frame.selected != NONE { lit_ink = frame.ratio * f32(layers[word_at(LIT_EDGES, pixel)]) / WHOLE; }

  var discs = vec4f();
  if solid != 0u { discs = with_disc(discs, solid, place, 1.0); }
  if fringe > solid {
    // The sum does not say how much of the cover is lit.
    let is_alone = solid == 0u && (frame.selected == NONE || fringe < LIT);
    discs = with_disc(discs, fringe, place, select(0.0, saturate(f32(layers[word_at(COVER, pixel)]) / WHOLE), is_alone));
  }
  // The selected node's edges pass over dimmed nodes, and under lit ones.
  let lit_on_top = max(solid, fringe) >= LIT;
  if !lit_on_top { colour = discs + colour * (1.0 - discs.a); }
  colour = over(colour, text_colour(), 0.9 * lit_ink / (1.0 + lit_ink));
  if lit_on_top { colour = discs + colour * (1.0 - discs.a); }
  return with_ring(with_ring(colour, sheet.selected, place), sheet.hovered, place);
}

struct Lettering {
  @builtin(position) place: vec4f,
  @location(0) texel: vec2f,
}

@vertex
fn label_corner(@builtin(vertex_index) corner: u32, @builtin(instance_index) label: u32) -> Lettering {
  let box = boxes[label];
  let place = mix(box.xy, box.zw, vec2f(vec2u(corner & 1u, corner >> 1u)));
  let texel = place - box.xy + vec2f(0.0, f32(labels[label].row) * frame.label_height);
  return Lettering(vec4f((place / frame.size * 2.0 - 1.0) * vec2f(1.0, -1.0), 0.0, 1.0), texel);
}

// A text is white, with a black halo.
@fragment
fn letter(lettering: Lettering) -> @location(0) vec4f {
  let texel = textureLoad(texts, vec2i(lettering.texel), 0);
  return over(vec4f(), mix(paper_colour(), text_colour(), texel.r), texel.a * mix(0.8, 1.0, texel.r));
}
