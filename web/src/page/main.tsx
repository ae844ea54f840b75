// The web page: starts the state, and draws it whenever it changes.
import { render } from "preact";

import { runtime } from "../core/browser";
import { messageOf } from "../core/error";
import { currentAddress } from "./address";
import { loadEntries, openDesk, takeFiles } from "./entries";
import { followAddress, takeGraphFiles } from "./graph/session";
import { reportCutJob } from "./jobs";
import { loadKernel, takeKernelFiles } from "./kernel/draft";
import { openLink } from "./kernel/link";
import { drawWith, state, tell, update } from "./state";
import { App } from "./views/app";
import { obstacleTo } from "./views/device";

const root = document.getElementById("app") as HTMLElement;
root.replaceChildren();
update({ kernel: loadKernel() });
drawWith(() => { render(<App state={state} />, root); });

addEventListener("hashchange", () => {
  update({ address: currentAddress(), notices: state.notices.filter(({ tone }) => tone === "caution") });
  scrollTo(0, 0);
  document.querySelector("main")?.focus({ preventScroll: true });
  void openLink();
  if (!obstacleTo(state)) followAddress();
});
// A file may be dropped anywhere. The browser would otherwise leave the page to show it.
addEventListener("dragover", (event) => { event.preventDefault(); });
addEventListener("drop", (event) => {
  const files = [...(event.dataTransfer?.files ?? [])];
  if (files.length === 0) return;
  event.preventDefault();
  event.stopPropagation();
  const view = files.every(({ name }) => name.endsWith(".json")) ? "results" : state.address.view;
  if (view !== "graph") void (view === "kernel" ? takeKernelFiles(files) : takeFiles(files));
  else if (!obstacleTo(state) && !state.job) takeGraphFiles(files);
}, { capture: true });
addEventListener("unhandledrejection", ({ reason }) => { tell("bad", messageOf(reason)); });

void runtime.findAdapters().catch(() => []).then((found) => {
  update({ adapters: found.map(({ info }) => info) });
  if (!obstacleTo(state)) followAddress();
});
void openLink();
void loadEntries().then(reportCutJob).then(openDesk);
