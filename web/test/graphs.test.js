// The library's paths, communities and XML files. The algorithms themselves are tested in tests/graph/.
import assert from "node:assert/strict";
import { after, test } from "node:test";

import { importInProject } from "./support/installed.js";

const { noNode, open, readGraph, writeGraph } = await importInProject("gpuassay");
const gpu = await open();
after(() => gpu.close());

const list = async (array) => [...await gpu.download(array)];
/** The expected values are exact, and a score is a few roundings of a float away from them. */
const near = async (array, expected) => assert.deepEqual((await list(array)).map((value) => value.toFixed(5)), expected.map((value) => value.toFixed(5)));

/** Two triangles that are joined by the edge from 2 to 3, and the isolated node 6. */
const edges = { nodes: 7, sources: [0, 1, 2, 2, 3, 4, 5], targets: [1, 2, 0, 3, 4, 5, 3], weights: [1, 2, 4, 1, 1, 2, 4], undirected: true };
const whole = await gpu.graph(edges);

test("distances follow the weights, and report a negative cycle", async () => {
  const { distances, predecessors, negativeCycle } = await whole.distances(0);
  assert.deepEqual([await list(distances), await list(predecessors), negativeCycle], [[0, 1, 3, 4, 5, 7, Infinity], [noNode, 0, 1, 2, 3, 4, noNode], false]);
  assert.deepEqual(await list((await whole.distances(0, { unweighted: true })).distances), [0, 1, 1, 2, 3, 3, Infinity]);
  const cycle = await gpu.graph({ nodes: 2, sources: [0, 1], targets: [1, 0], weights: [1, -2] });
  assert.equal((await cycle.distances(0)).negativeCycle, true);
  await assert.rejects(whole.distances(7), { code: "invalid_argument" });
});

test("the scores from paths find the bridge", async () => {
  const { graph, nodes } = await whole.largestComponent();
  assert.deepEqual([await list(nodes), await whole.isConnected(), await graph.isConnected()], [[0, 1, 2, 3, 4, 5], false, true]);
  const shares = [];
  await near(await graph.betweenness({ onProgress: (share) => shares.push(share) }), [0, 0, 0.6, 0.6, 0, 0]);
  assert.ok(shares.length > 0);
  await near(await graph.betweenness({ weighted: true }), [0, 0.4, 0.6, 0.6, 0.4, 0]);
  await near(await graph.closeness(), [1 / 2, 1 / 2, 5 / 7, 5 / 7, 1 / 2, 1 / 2]);
  await near(await graph.harmonicCentrality(), [19 / 6, 19 / 6, 4, 4, 19 / 6, 19 / 6]);
  const { sources, targets, values } = await graph.edgeBetweenness();
  const scores = await list(values);
  const bridge = scores.indexOf(Math.max(...scores));
  assert.deepEqual([(await list(sources))[bridge], (await list(targets))[bridge]], [2, 3]);
  assert.deepEqual((await list((await graph.spanningForest()).values)).sort(), [1, 1, 1, 2, 2]);
});

test("communities, triangles, cores and the summary have their known values", async () => {
  for (const method of ["louvain", "labelPropagation"]) {
    const { labels, count, modularity } = await whole.communities({ method, seed: 2 });
    assert.deepEqual([await list(labels), count, modularity.toFixed(5)], [[0, 0, 0, 1, 1, 1, 2], 3, (14 / 15 - 1 / 2).toFixed(5)]);
  }
  const { counts, clustering, total } = await whole.triangles();
  assert.deepEqual([await list(counts), total], [[1, 1, 1, 1, 1, 1, 0], 2]);
  await near(clustering, [1, 1, 1 / 3, 1 / 3, 1, 1, 0]);
  assert.deepEqual(await list(await whole.coreNumbers()), [2, 2, 2, 2, 2, 2, 0]);
  assert.deepEqual(await list((await whole.weightedDegrees()).out), [5, 3, 7, 6, 3, 6, 0]);
  const { isolatedNodes, maxDegree, componentSizes } = await whole.summarize();
  assert.deepEqual([isolatedNodes, maxDegree, componentSizes], [1, 3, [6, 1]]);
  const layout = await whole.layout({ algorithm: "fruchtermanReingold", coolingIterations: 20 });
  assert.equal((await layout.settle()).settled, true);
});

test("GraphML and GEXF are written and read back, with a node table's attributes", async () => {
  const file = await readGraph(Buffer.from("a,b,2.5\n"), { nodes: Buffer.from("id,label\na,<Zoë & co>\nb,B\nc,C\n") });
  for (const format of ["graphml", "gexf"]) {
    const back = await readGraph(await writeGraph({ ...file, attributes: [...file.attributes, { name: "rank", type: "integer", values: new Uint32Array([3, 1, 2]) }] }, format));
    assert.deepEqual([back.names, back.edges], [["a", "b", "c"], file.edges]);
    assert.deepEqual(Object.fromEntries(back.attributes.map(({ name, values }) => [name, values])), { label: ["<Zoë & co>", "B", "C"], rank: ["3", "1", "2"] });
  }
});

test("XML that declares entities or is not well formed is refused with its line", async () => {
  const body = '<graphml>\n<graph><node id="&e;"/></graph></graphml>';
  await assert.rejects(readGraph(Buffer.from(`<!DOCTYPE graphml [<!ENTITY e SYSTEM "other.txt">]>${body}`)), /:1: the DOCTYPE declares entities/);
  await assert.rejects(readGraph(Buffer.from(body)), /:2: the XML is not well formed/);
  await assert.rejects(readGraph(Buffer.from('<graphml><graph><node id="a"/>')), /ends too soon/);
});
