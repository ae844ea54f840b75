// A link carries a draft after its "#", which a browser never sends to a server: as JSON, deflated and
// then written in base64url.
import { linkTo } from "../address";
import { state, tell, update } from "../state";
import { isDraft, replaceDraft, type Draft } from "./draft";

const maxDraftBytes = 4 << 20;

export async function linkFor(draft: Draft): Promise<string> {
  const deflated = new Blob([JSON.stringify(draft)]).stream().pipeThrough(new CompressionStream("deflate-raw"));
  const bytes = new Uint8Array(await new Response(deflated).arrayBuffer());
  const code = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join("")).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  return new URL(linkTo("kernel", { ...state.address.options, code }), location.href).href;
}

async function draftIn(code: string): Promise<unknown> {
  const bytes = Uint8Array.from(atob(code.replaceAll("-", "+").replaceAll("_", "/")), (letter) => letter.charCodeAt(0));
  const reader = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate-raw")).getReader();
  const chunks: Uint8Array<ArrayBuffer>[] = [];
  for (let size = 0; size <= maxDraftBytes; ) {
    const { done, value } = await reader.read();
    if (done) return JSON.parse(await new Blob(chunks).text());
    chunks.push(value);
    size += value.length;
  }
  return undefined;
}

/** Shows the draft in the address, if there is one, and takes it out of the address. Nothing is run. */
export async function openLink(): Promise<void> {
  const { view, options: { code, ...options } } = state.address;
  if (view !== "kernel" || code === undefined) return;
  history.replaceState(history.state, "", linkTo(view, options));
  update({ address: { view, options } });
  const draft = await draftIn(code).catch(() => undefined);
  if (isDraft(draft)) replaceDraft(draft);
  else tell("bad", "This link holds no kernel that can be read. It may have been cut short, or be over the limit of 4 MiB.");
}
