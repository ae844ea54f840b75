// What the drawing's shaders share. painter.ts describes the passes, and frame.ts fills in `Frame`.
// Lengths are in the canvas's own pixels.

struct Frame {
  centre: vec2f,
  size: vec2f,
  pointer: vec2f,
  scale: f32,
  // The canvas's pixels for each CSS pixel.
  ratio: f32,
  // The radius of a node of average score.
  radius: f32,
  // How far from the pointer a node is still picked.
  reach: f32,
  dark: f32,
  label_height: f32,
  nodes: u32,
  arcs: u32,
  first_slice: u32,
  slices: u32,
  selected: u32,
  hovered: u32,
  // The range of arcs that lead to the selected node's neighbours.
  first_neighbour: u32,
  neighbours: u32,
  // The entry of the legend that is picked out.
  group: u32,
  labels: u32,
}

// `height` is the node's place in the order of sizes, from 1 for the smallest.
struct Style { height: u32, size: f32, colour: u32, group: u32 }

// A label's place in the texture of all labels, which has one row for each.
struct Label { node: u32, row: u32, width: u32 }

const NONE = 0xffffffffu;

// A node's key is its height, plus this bit unless the node is dimmed. The greatest key is on top.
const LIT = 0x80000000u;

// Each layer has a word for every pixel.
const SOLID = 0u;     // The greatest key of the nodes that cover the whole pixel
const FRINGE = 1u;    // The greatest key of the nodes that cover a part of it
const COVER = 2u;     // The sum of those parts
const EDGES = 3u;     // The sum of the parts that edges cover
const LIT_EDGES = 4u; // The same for the selected node's edges
// A whole pixel, in those sums.
const WHOLE = 64.0;

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var<storage, read> bodies: array<vec4f>;
@group(0) @binding(2) var<storage, read> styles: array<Style>;
// The nodes, largest first.
@group(0) @binding(3) var<storage, read> order: array<u32>;

fn word_at(layer: u32, pixel: vec2i) -> u32 {
  return (layer * u32(frame.size.y) + u32(pixel.y)) * u32(frame.size.x) + u32(pixel.x);
}

fn on_canvas(place: vec2f) -> bool { return all(place >= vec2f()) && all(place < frame.size); }

fn node_of(key: u32) -> u32 { return order[frame.nodes - (key & ~LIT)]; }

fn place_of(node: u32) -> vec2f {
  return (bodies[node].xy - frame.centre) * vec2f(frame.scale, -frame.scale) + frame.size / 2.0;
}

fn radius_of(node: u32, lit: bool) -> f32 {
  var least = 0.3;
  if lit && frame.selected != NONE { least = select(2.0, 5.0, node == frame.selected) * frame.ratio; }
  return clamp(frame.radius * styles[node].size, least, 26.0 * frame.ratio);
}

// How much of the pixel at a distance from a disc's centre the disc covers. A disc smaller than a
// pixel fades in place of shrinking, so that it does not twinkle as it moves.
fn coverage(apart: f32, radius: f32) -> f32 {
  return saturate(max(radius, 0.5) + 0.5 - apart) * min(1.0, 2.0 * radius);
}
