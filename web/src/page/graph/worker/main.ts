// The Graph view's worker. It holds one graph, and ending it frees all that the graph took.
import { messageOf } from "../../../core/error";
import type { Opening } from "../protocol";
import { Explorer } from "./explorer";
import { show } from "./graph-core";

/** A method of Explorer, and its arguments. */
export type Call = { [Name in keyof Explorer]: [Name, ...Parameters<Explorer[Name]>] }[keyof Explorer];

export function explore(opening: Opening): void {
  const fail = (thrown: unknown): void => { show({ failure: messageOf(thrown) }); };
  const explorer = Explorer.open(opening);
  explorer.catch(fail);
  addEventListener("unhandledrejection", (event) => {
    event.preventDefault();
    fail(event.reason);
  });
  onmessage = ({ data: [name, ...values] }: MessageEvent<Call>) => {
    void explorer.then((opened) => Reflect.apply(opened[name], opened, values) as unknown);
  };
}
