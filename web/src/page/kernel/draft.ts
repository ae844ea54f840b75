// The text in the Kernel view. The browser keeps it in localStorage under "gpuassay-kernel", as a
// StoredDrafts record. Later releases must go on opening that.
import { examples } from "#examples";

import { state, tell, update } from "../state";

/** The text of each file, by its name. The spec is the first whose name ends in ".toml". */
export type Draft = Record<string, string>;

interface StoredDrafts {
  version: 1;
  current: Draft;
  /** The visitor's own text that an example or a link last took the place of. */
  earlier?: Draft;
}

export interface KernelState extends Omit<StoredDrafts, "version"> {
  /** The shader whose tab is open. */
  shown?: string;
  /** Data files, which are too large to store or to put in a link. */
  data: Record<string, Uint8Array>;
  /** Why the last job could not start, or a shader could not be compiled. */
  mistakes: string[];
  /** Each winning shader of the last job, after its label. */
  winners: [string, string][];
}

const key = "gpuassay-kernel";
/** The limits of the core, which are tested here first so that a huge file is not loaded. */
const maxTextBytes = 1 << 20;
const maxDataBytes = 1 << 30;

export function isDraft(value: unknown): value is Draft {
  return typeof value === "object" && value !== null && Object.values(value).every((text) => typeof text === "string") && specOf(value as Draft) !== undefined;
}

export function specOf(draft: Draft): string | undefined {
  return Object.keys(draft).find((name) => name.endsWith(".toml"));
}

export function shadersOf(draft: Draft): string[] {
  return Object.keys(draft).filter((name) => name !== specOf(draft));
}

export function loadKernel(): KernelState {
  const fresh = { current: examples.saxpy ?? {}, data: {}, mistakes: [], winners: [] };
  try {
    const { current, earlier } = JSON.parse(localStorage.getItem(key) ?? "{}") as Partial<StoredDrafts>;
    return isDraft(current) ? { ...fresh, current, earlier: isDraft(earlier) ? earlier : undefined } : fresh;
  } catch {
    // Storage that is forbidden is worth a message only once there is something to store.
    return fresh;
  }
}

export function changeKernel(change: Partial<KernelState>): void {
  const { current, earlier } = { ...state.kernel, ...change };
  update({ kernel: { ...state.kernel, ...change } });
  if (!change.current) return;
  try {
    localStorage.setItem(key, JSON.stringify({ version: 1, current, earlier } satisfies StoredDrafts));
  } catch {
    const text = "This browser cannot keep your kernel, so a reload would lose it. Copy the link to keep it.";
    if (!state.notices.some((notice) => notice.text === text)) tell("caution", text);
  }
}

export function edit(name: string, text: string): void {
  changeKernel({ current: { ...state.kernel.current, [name]: text } });
}

/** Shows other text. Text that the visitor has changed is kept as the earlier draft. */
export function replaceDraft(current: Draft, shown?: string): void {
  const old = state.kernel.current;
  const isOwn = ![current, ...Object.values(examples)].some((draft) => JSON.stringify(draft) === JSON.stringify(old));
  changeKernel({ current, earlier: isOwn ? old : state.kernel.earlier, shown, mistakes: [], winners: [] });
  update({ latest: { ...state.latest, kernel: undefined } });
  if (isOwn) tell("good", "The text that was here is kept under “Start from”.", { label: "Undo", run: () => { replaceDraft(old); } });
}

/** Takes in a spec, shaders and data files. A spec takes the place of the one that is there. */
export async function takeKernelFiles(files: File[]): Promise<void> {
  const texts: Draft = {};
  const data = { ...state.kernel.data };
  for (const file of files) {
    const isText = /\.(toml|wgsl|tmpl|inc|h)$/i.test(file.name);
    if (file.size > (isText ? maxTextBytes : maxDataBytes)) tell("bad", `${file.name} is over the limit of ${isText ? "1 MiB" : "1 GiB"}.`);
    else if (!isText) data[file.name] = new Uint8Array(await file.arrayBuffer());
    else texts[file.name] = await file.text();
  }
  changeKernel({ data });
  if (Object.keys(texts).length === 0) return;
  // A spec that comes with shaders is a whole kernel.
  const isReplaced = (name: string): boolean => specOf(texts) !== undefined && (name.endsWith(".toml") || shadersOf(texts).length > 0);
  const kept = Object.entries(state.kernel.current).filter(([name]) => !isReplaced(name));
  replaceDraft({ ...Object.fromEntries(kept), ...texts }, shadersOf(texts)[0]);
}
