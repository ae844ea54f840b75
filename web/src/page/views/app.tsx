import type { JSX } from "preact";

import { switchTheme } from "../../report/theme";
import { linkTo, views } from "../address";
import { dismiss, type Notice, type State } from "../state";
import { GraphView } from "./graph/graph";
import { JobView } from "./job";
import { KernelView } from "./kernel";
import { ResultsView } from "./results";

const titles = { measure: "Measure", check: "Check", kernel: "Kernel", graph: "Graph", results: "Results" };

function Notices({ notices }: { notices: Notice[] }): JSX.Element {
  return (
    <div class="notices" role="status">
      {notices.map((notice) => (
        <div class={`notice ${notice.tone}`} key={notice.text}>
          <p>{notice.text}</p>
          {notice.action && <button type="button" onClick={() => { dismiss(notice); notice.action?.run(); }}>{notice.action.label}</button>}
          <button type="button" class="plain" aria-label="Dismiss" onClick={() => { dismiss(notice); }}>✕</button>
        </div>
      ))}
    </div>
  );
}

export function App({ state }: { state: State }): JSX.Element {
  const { view } = state.address;
  return (
    <>
      <header>
        <a class="brand" href={linkTo("measure")}>gpuassay</a>
        <nav aria-label="Views">
          {views.map((one) => <a key={one} href={linkTo(one)} aria-current={one === view ? "page" : undefined}>{titles[one]}</a>)}
        </nav>
        <button type="button" class="plain" aria-label="Switch between light and dark" onClick={switchTheme}>◐</button>
      </header>
      <main tabIndex={-1}>
        {view === "results" && <ResultsView state={state} />}
        {view === "kernel" && <KernelView state={state} />}
        {view === "graph" && <GraphView state={state} />}
        {(view === "measure" || view === "check") && <JobView key={view} state={state} kind={view === "check" ? "check" : "run"} />}
      </main>
      <footer>gpuassay runs in this browser and sends nothing anywhere.</footer>
      <Notices notices={state.notices} />
    </>
  );
}
