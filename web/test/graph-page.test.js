// The page's Graph view, in the browser that the first argument names.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { decode } from "fast-png";

import { download } from "./support/browsers.js";
import { legendColoursShown, paperColourShown } from "./support/canvas.js";
import { drop, eventually, folder, hostile, name, visit } from "./support/page.js";

const viewport = { width: 1000, height: 700 };
/** Two triangles that are joined by the edge from c to d. */
const triangles = "Source,Target,Type\n" + ["a,b", "b,c", "c,a", "c,d", "d,e", "e,f", "f,d"].map((edge) => `${edge},Undirected\n`).join("");

async function reaches(page, selector) {
  await page.locator(`${selector}, .obstacle`).first().waitFor();
  assert.deepEqual(await page.locator(".obstacle").allInnerTexts(), []);
}

const looks = (page, look) => reaches(page, `[data-look="${look}"]`);
const rests = (page) => reaches(page, '[data-layout="settled"], [data-layout="tired"]');
const saved = async (page, format) => fs.readFileSync(await download(page, `#save-${format}`, path.join(folder, `saved.${format}`)));

async function openTriangles(page, more = {}) {
  await page.locator(".drop").waitFor();
  await drop(page, { "edges.csv": triangles, ...more });
  await looks(page, "community pagerank");
  await rests(page);
}

/** Moves the pointer to the middle of the canvas until `label` is under it, which a search brings about. */
async function findAndHover(page, label) {
  await page.fill("#search", label);
  await page.keyboard.press("Enter");
  await page.locator("#selected h2", { hasText: label }).waitFor();
  const { x, y, width, height } = await page.locator("canvas").boundingBox();
  const middle = [x + width / 2, y + height / 2];
  for (let nudge = 0; await page.locator(".tooltip strong", { hasText: label }).count() === 0; ++nudge) {
    assert.ok(nudge < 300, `${label} never came under the pointer`);
    await page.mouse.move(middle[0] + nudge % 2, middle[1]);
    await page.waitForTimeout(200);
  }
  return middle;
}

test("a dropped graph is drawn in the colours of its communities, and can be searched, hovered and clicked", () =>
  visit("graph", async (page) => {
    await openTriangles(page, { "nodes.csv": `id,label,team\nc,Cy,red\nd,${hostile},blue\n` });
    assert.equal(await page.innerText("#counts"), "6 nodes, 7 edges");
    assert.match(await page.innerText(".panel"), /2 communities with modularity 0\.3571/);
    await eventually(() => legendColoursShown(page), [true, true]);

    await findAndHover(page, "Cy");
    assert.match(await page.innerText(".tooltip"), /community\s+0\s+pagerank\s+0\.2\d+\s+team\s+red/);
    await page.click('[aria-label="Clear the selection"]');
    await page.locator("#selected").waitFor({ state: "detached" });
    await page.click("canvas");
    assert.deepEqual(await page.locator("#selected h3").innerText(), "3 neighbours");
    assert.deepEqual((await page.locator("#selected .nodes button").allTextContents()).sort(), [hostile, "a", "b"]);
    assert.equal(await page.locator("img").count(), 0);

    await page.selectOption("[name=colour]", "file:team");
    await page.selectOption("[name=size]", "betweenness");
    await looks(page, "file:team betweenness");
    assert.deepEqual(await page.locator("#legend span").allInnerTexts(), ["red", "blue", "none"]);
    assert.match(page.url(), /size=betweenness/);
  }, { viewport }));

test("a dragged node stays pinned, and the table, the picture and GEXF are saved", () =>
  visit("graph", async (page) => {
    await openTriangles(page);
    const placeOf = async (node) => new RegExp(`^${node},.*,(.*),(.*)$`, "m").exec((await saved(page, "csv")).toString()).slice(1).map(Number);
    const before = await placeOf("e");
    const [x, y] = await findAndHover(page, "e");
    await page.mouse.down();
    await page.mouse.move(x + 120, y, { steps: 4 });
    await page.locator("#unpin-all").waitFor();
    await page.mouse.up();
    await rests(page);
    const after = await placeOf("e");
    assert.ok(after[0] - before[0] > 10 * Math.abs(after[1] - before[1]), `${before} became ${after}`);

    assert.match((await saved(page, "csv")).toString(), /^node,community,pagerank,x,y\n[cd],[01],0\.2/);
    assert.match((await saved(page, "gexf")).toString(), /title="community"[^]*<viz:position x=/);
    assert.equal(decode(await saved(page, "png")).width, 2000);
    assert.equal((await saved(page, "svg")).toString().match(/<circle/g).length, 6);
  }, { viewport }));

test("a bad file is refused with the option that mends it, and the open graph stays", () =>
  visit("graph?sample=small", async (page) => {
    await looks(page, "community pagerank");
    await drop(page, { "bad.txt": "a b 1\nb c x\n" });
    assert.match(await page.innerText("#graph-messages .bad"), /^bad\.txt:2: the weight "x" is not a number; see “Unweighted”/);
    assert.match(await page.innerText("#counts"), /^150 nodes/);
    await page.check("[name=unweighted]");
    await page.click("#read-again");
    await page.locator("#counts", { hasText: "3 nodes, 2 directed edges" }).waitFor();
    await drop(page, { "g.graphml": '<graphml><graph edgedefault="undirected"><node id="only"/></graph></graphml>' });
    await page.locator("#counts", { hasText: "1 node, 0 edges" }).waitFor();
    await looks(page, "community pagerank");
    assert.equal(await page.innerText("#graph-messages"), "");
  }, { viewport }));

/** Runs in the worker. It makes a browser that is slow to take a texture, on a device with no timestamps. */
function hinder() {
  const { transferToImageBitmap } = OffscreenCanvas.prototype;
  OffscreenCanvas.prototype.transferToImageBitmap = function () {
    for (const end = performance.now() + 200; performance.now() < end;);
    return transferToImageBitmap.call(this);
  };
  const { requestDevice } = GPUAdapter.prototype;
  GPUAdapter.prototype.requestDevice = function (wishes) {
    return requestDevice.call(this, { ...wishes, requiredFeatures: [...wishes.requiredFeatures].filter((feature) => feature !== "timestamp-query") });
  };
}

test("where the browser is slow to show frames, they go through the host", { skip: name === "firefox" && "Firefox's canvas has its channels in another order" }, () =>
  visit("graph", async (page) => {
    await openTriangles(page);
    const pace = async () => JSON.parse(await page.getAttribute("#graph-status", "data-pace"));
    // A trial alone would send twenty.
    while ((await pace()).hostFrames < 60) {
      assert.ok((await pace()).frames < 1000, "the frames keep to the slow route");
      await page.click("#pause");
      await rests(page);
    }
    await eventually(() => legendColoursShown(page), [true, true]);

    // One more frame must arrive, and its paper must have the page's own colour.
    await page.emulateMedia({ colorScheme: "dark" });
    const card = await page.locator(".picture").evaluate((picture) => getComputedStyle(picture).backgroundColor);
    assert.notEqual(card, "rgb(255, 255, 255)");
    await eventually(() => paperColourShown(page), card);
  }, { viewport, inWorker: hinder }));
