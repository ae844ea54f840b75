// Writes font.inc, the outlines of the pictures' font, for src/report/picture/font.cpp. It runs in
// the folder where the build has installed its packages.
import fs from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import process from "node:process";

const require = createRequire(path.join(process.cwd(), "package.json"));
const font = require("opentype.js").parse(new Uint8Array(fs.readFileSync(require.resolve("dejavu-fonts-ttf/ttf/DejaVuSans.ttf"))).buffer);

/** Latin with its accents and Vietnamese, Greek, Cyrillic, punctuation and the euro. */
const ranges = [[0x20, 0x7e], [0xa0, 0x17f], [0x1a0, 0x1a1], [0x1af, 0x1b0], [0x218, 0x21b], [0x300, 0x30c], [0x327, 0x328], [0x386, 0x3ce],
  [0x400, 0x45f], [0x490, 0x491], [0x1ea0, 0x1ef9], [0x2010, 0x2026], [0x20ac, 0x20ac]];
/** A coordinate takes one byte: `origin` stands for 0, and `units` more for the font size. */
const units = 128;
const origin = 64;
const toByte = (value) => Math.max(0, Math.min(255, Math.round(value * units / font.unitsPerEm)));
const coordinate = (value) => toByte(value + origin * font.unitsPerEm / units);

/** TrueType has straight lines and quadratic curves. Each curve becomes three lines. */
function polygonsOf(glyph) {
  const polygons = [];
  let from;
  for (const to of glyph.path.commands.filter(({ type }) => type !== "Z")) {
    if (to.type === "M") polygons.push([]);
    const along = (t, axis) => (1 - t) ** 2 * from[axis] + 2 * t * (1 - t) * to[`${axis}1`] + t ** 2 * to[axis];
    const inner = to.type === "Q" ? [1 / 3, 2 / 3].map((t) => ({ x: along(t, "x"), y: along(t, "y") })) : [];
    for (const { x, y } of [...inner, to]) {
      const point = [coordinate(x), coordinate(y)];
      if (String(point) !== String(polygons.at(-1).at(-1))) polygons.at(-1).push(point);
    }
    from = to;
  }
  return polygons.filter((points) => points.length > 2);
}

const characters = ranges.flatMap(([first, last]) => Array.from({ length: last - first + 1 }, (_, i) => first + i));
const glyphs = [];
const bytes = [];
for (const character of [0, ...characters.filter((code) => font.hasChar(String.fromCodePoint(code)))]) {
  const glyph = character === 0 ? font.glyphs.get(0) : font.charToGlyph(String.fromCodePoint(character));
  glyphs.push(`{${character},${toByte(glyph.advanceWidth)},${bytes.length}}`);
  bytes.push(...polygonsOf(glyph).flatMap((points) => [points.length, ...points.flat()]), 0);
}

fs.writeFileSync("font.inc", `constexpr double font_units = ${units};
constexpr int font_origin = ${origin};
constexpr std::array<std::uint8_t, ${bytes.length}> glyph_polygons{${bytes.join()}};
constexpr std::array<Glyph, ${glyphs.length}> glyphs{{${glyphs.join()}}};
`);
