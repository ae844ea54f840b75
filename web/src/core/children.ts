// The JavaScript half of src/native/web/child_process.cpp. A child is a process or a worker.
import type { Core } from "./host.js";
import type { HostMethods, Image, Place } from "./module.js";

/** A child's message, or null once its work is done. */
export type FromChild = Uint8Array | null;

/**
 * Starts a child, and returns the function that kills it. `onDeath` is told how the child ended, if
 * it ends before it says that it is done.
 */
export type Spawn = (image: Image, onMessage: (message: FromChild) => void, onDeath: (how: string) => void) => () => void;

export function parentMethods(core: Core, spawn: Spawn): HostMethods {
  const running = new Map<number, () => void>();
  let lastChild = 0;
  let events: { child: number; message?: Uint8Array; ending?: string }[] = [];
  let wake: (() => void) | undefined;
  const killChild = (child: number): void => {
    running.get(child)?.();
    running.delete(child);
  };
  return {
    startChild({ memoryEnd, stack, child: address }: { memoryEnd: number; stack: number; child: number }) {
      const child = ++lastChild;
      const heard = (event: { message?: Uint8Array; ending?: string }): void => {
        if (!running.has(child)) return;
        events.push({ child, ...event });
        if (!event.message) killChild(child);
        wake?.();
      };
      const image = { memory: core.module.bytes([0, memoryEnd]).slice(), stack, child: address };
      running.set(child, spawn(image, (message) => { heard(message ? { message } : {}); }, (ending) => { heard({ ending }); }));
      return child;
    },
    killChild,
    async hearChildren(seconds: number) {
      if (events.length === 0) {
        const { promise, resolve } = Promise.withResolvers<undefined>();
        wake = () => { resolve(undefined); };
        const timer = setTimeout(wake, seconds * 1000);
        await promise;
        clearTimeout(timer);
      }
      const news = { events, paused: core.pauses.hidden };
      events = [];
      return news;
    },
  };
}

export function childMethods(core: Core, send: (message: FromChild) => unknown): HostMethods {
  return {
    async tellParent(place: Place) {
      await send(core.module.bytes(place).slice());
      await core.pauses.untilShown();
    },
    // The parent answers by killing this child.
    endChild: () => new Promise(() => send(null)),
  };
}
