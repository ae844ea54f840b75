// Which thread compiles which shader, with a runtime whose threads finish only when told to.
import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate } from "node:timers/promises";

import { CompileQueue } from "../src/core/compile-queue.ts";

function queueOf(maxPending, count, onBlocking = () => undefined) {
  const queue = new CompileQueue(maxPending);
  const threads = new Map();
  const here = [];
  const shaders = Array.from({ length: count }, (_, i) => queue.add(async (blocking) => {
    if (blocking) onBlocking(here.push(i), threads);
    await (blocking ? setImmediate() : new Promise((resolve) => threads.set(i, resolve)));
    return `pipeline ${i}`;
  }));
  return { shaders, threads, here };
}

test("with no limit, the runtime gets every shader at once", async () => {
  const { shaders, threads, here } = queueOf(Infinity, 3);
  assert.deepEqual([...threads.keys()], [0, 1, 2]);
  threads.get(1)();
  assert.deepEqual([await shaders[1].finish(), here], ["pipeline 1", []]);
});

test("this thread compiles only while it waits, and keeps the runtime supplied", async () => {
  const { shaders, threads, here } = queueOf(2, 8, (count, running) => count === 2 && running.get(0)());
  assert.equal(await shaders[0].finish(), "pipeline 0");
  assert.deepEqual([here, [...threads.keys()]], [[2, 3], [0, 1, 4]]);
  threads.get(1)();
  await setImmediate();
  assert.equal(threads.size, 3);
});

test("a shader that is needed out of turn is compiled at once, and a cancelled one never", async () => {
  const { shaders, threads, here } = queueOf(1, 4);
  assert.equal(await shaders[3].finish(), "pipeline 3");
  shaders[1].cancel();
  threads.get(0)();
  await setImmediate();
  await shaders[0].finish();
  assert.deepEqual([here, [...threads.keys()]], [[3], [0, 2]]);
});
