// The device that is about to be used, or the reason why there is none.
import type { JSX } from "preact";

import { runtime } from "../../core/browser";
import { canSuspend } from "../../core/module";
import { adapterFacts, runtimeOf } from "../../report/result";
import { update, type State } from "../state";

const browsers = "Chrome and Edge from version 137, Firefox from 153 and Safari from 27";

export function obstacleTo({ adapters }: State): { title: string; advice: string } | undefined {
  if (!isSecureContext) {
    return { title: "WebGPU needs a secure address", advice: "Browsers offer WebGPU only over https, on localhost, and to a page that is opened as a file." };
  }
  const missing = [...("gpu" in navigator ? [] : ["WebGPU"]), ...(canSuspend ? [] : ["WebAssembly's JSPI"])];
  if (missing.length > 0) {
    return {
      title: `This browser lacks ${missing.join(" and ")}`,
      advice: `gpuassay needs WebGPU to reach the GPU, and JSPI to wait for it. ${browsers} have both, though on Linux and Android WebGPU may have to be turned on.`,
    };
  }
  if (adapters?.length !== 0) return undefined;
  return {
    title: "This browser offers no GPU",
    advice: "It has WebGPU, but no adapter. Hardware acceleration may be off in its settings, or it may have blocked this GPU's driver. Chrome says why at chrome://gpu, and Firefox at about:support.",
  };
}

export function DeviceCard({ state, onChoose }: { state: State; onChoose: (index: string) => void }): JSX.Element {
  const { adapters = [] } = state;
  const adapter = adapters[Number(state.address.options.adapter ?? 0)] ?? adapters[0];
  const { name, system } = runtime.facts();
  return (
    <div class="card device">
      <h2>{adapter?.name ?? "Looking for a GPU…"}</h2>
      <p class="note">{[...(adapter ? adapterFacts(adapter) : []), runtimeOf({ runtime: name, system })].join(" · ")}</p>
      {adapter?.type === "cpu" && <p class="caution">This is a software adapter, so the figures will describe the CPU and not a GPU.</p>}
      {adapters.length > 1 && (
        <label>
          Which GPU
          <select value={adapter?.index} onChange={({ currentTarget }) => { onChoose(currentTarget.value); }}>
            {adapters.map((one) => <option key={one.index} value={one.index}>{one.name}</option>)}
          </select>
        </label>
      )}
      <label>
        {!adapter || adapter.driver ? "A name for this device (optional)" : "Browsers hide the exact model. You can name it (optional)"}
        <input name="device-name" maxLength={80} value={state.deviceName} placeholder="Such as: MacBook Air M3"
          onInput={({ currentTarget }) => { update({ deviceName: currentTarget.value }); }} />
      </label>
    </div>
  );
}
