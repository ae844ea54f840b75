// How the Graph view fills its frames and routes them, on simulated devices and browsers.
import assert from "node:assert/strict";
import { test } from "node:test";

import { Pace } from "../src/page/graph/worker/pace.ts";
import { Router } from "../src/page/graph/worker/router.ts";

const onTime = 1000 / 60;

/** The times are those of one iteration, of all the edges, and of the rest of the drawing. */
function paceOn({ iteration, edges, rest }, pace = new Pace(20e6)) {
  const times = () => [iteration * pace.iterations, rest + edges * pace.edgeShare];
  const frames = Array.from({ length: 300 }, () => {
    const [layout, drawing] = times();
    pace.learn(layout, drawing);
    return layout + drawing;
  });
  return { pace, slowest: Math.max(...frames.slice(10)) };
}

test("a fast device draws every edge, and a slower one keeps its frames on time with fewer", () => {
  const fast = paceOn({ iteration: 1, edges: 5, rest: 1 });
  assert.deepEqual([fast.pace.iterations, fast.pace.edgeShare], [4, 1]);
  const slower = paceOn({ iteration: 6, edges: 60, rest: 2 }, fast.pace);
  assert.equal(slower.pace.iterations, 1);
  assert.ok(slower.pace.edgeShare > 0.05, `it draws ${slower.pace.edgeShare} of the edges`);
  assert.ok(slower.slowest < onTime, `a frame takes ${slower.slowest} ms`);
});

test("where any drawing is slow, the layout still gets a fair part of the frame", () => {
  const { pace, slowest } = paceOn({ iteration: 10, edges: 5000, rest: 100 });
  assert.ok(pace.iterations >= 4, `it runs ${pace.iterations} iterations`);
  assert.ok(slowest < 2 * 115, `a frame takes ${slowest} ms`);
});

test("a device whose clock is too coarse to see the work gets all of it", () => {
  const { pace } = paceOn({ iteration: 0, edges: 0, rest: 0 });
  assert.deepEqual([pace.iterations, pace.edgeShare], [4, 1]);
});

/** The share of some frames that go through the host. `periodOf` takes a route and a frame's number. */
function hostShare(periodOf, { router = new Router(), busy = 8, frames = 3000 } = {}) {
  let count = 0;
  for (let frame = 0; frame < frames; ++frame) {
    count += router.route === "host";
    router.learn(periodOf(router.route, frame), busy);
  }
  return count / frames;
}

const by = (periods) => (route) => periods[route];

test("the host's route is never tried while frames are on time, or late through no fault of the route", () => {
  assert.equal(hostShare(by({ direct: onTime, host: onTime })), 0);
  assert.equal(hostShare((_, frame) => (frame % 10 === 0 ? 200 : onTime)), 0);
  assert.equal(hostShare(by({ direct: 51, host: 51 }), { busy: 50 }), 0);
});

test("the host's route is taken where it is faster, and seldom tried where it is not", () => {
  assert.ok(hostShare(by({ direct: 22, host: onTime })) > 0.97);
  assert.ok(hostShare(by({ direct: 65, host: 53 }), { busy: 50 }) > 0.97);
  assert.ok(hostShare(by({ direct: 2 * onTime, host: 2 * onTime })) < 0.03);
  assert.ok(hostShare(by({ direct: 22, host: 30 })) < 0.03);
});

test("a choice that a bad moment brought about is undone", () => {
  const router = new Router();
  hostShare(by({ direct: 40, host: onTime }), { router, frames: 60 });
  assert.equal(router.route, "host");
  assert.ok(hostShare(() => onTime, { router }) < 0.1);
  assert.equal(router.route, "direct");
});
