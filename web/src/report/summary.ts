// The top of the page: each file's device, verdict and headline ceilings.
import { colour } from "./chart";
import { badge, element, folded, statusBadges } from "./dom";
import { binary, fieldsText, figureOf, shareOf, si } from "./format";
import { winnersOf } from "./kernels";
import { adapterFacts, adapterTitle, deviceTitle, fastestFirst, measured, probe, runtimeOf, shownStatus, type Adapter, type Result } from "./result";

const headlines = [
  ["f32-fma-scalar", "f32 arithmetic"],
  ["f16-fma-vec4", "f16 arithmetic"],
  ["matrix-f16-f32", "f16 matrix units"],
  ["read-linear", "Memory read"],
  ["copy-linear", "Memory copy"],
  ["workgroup-memory-read", "Workgroup memory"],
  ["upload", "Upload"],
] as const;

const softwareBadge = (): HTMLElement => badge("deviation", "Software adapter: the CPU, not a GPU");

/** For a check of several adapters. */
function adapterLine(file: Result, adapter: Adapter): HTMLElement {
  return element(
    "p.verdict.adapter",
    element("b", adapterTitle(adapter)),
    element("span.faint", adapterFacts({ ...adapter, backend: "" }).join(" · ")),
    ...statusBadges((file.checks ?? []).filter((check) => check.adapter === adapter.index).map(shownStatus)),
    adapter.failure === undefined ? undefined : badge("fail", adapter.failure),
    adapter.software ? softwareBadge() : undefined,
  );
}

function verdict(file: Result, adapter: Adapter | null): HTMLElement[] {
  const badges = statusBadges([...file.results.map((row) => row.status), ...(file.checks ?? []).map(shownStatus)]);
  if (file.self_check) {
    badges.unshift(file.self_check.ok ? badge("ok", "Self-check passed") : badge("fail", "Self-check FAILED"));
  }
  if (file.self_check?.subgroup_mismatch) {
    badges.push(badge("deviation", "A scan with subgroups is wrong here; the algorithms used none"));
  }
  if (file.self_check?.single_pass_mismatch) {
    badges.push(badge("deviation", "The single-pass scan is wrong here; the multi-pass scan was used"));
  }
  if (!file.complete) badges.unshift(badge("fail", `Incomplete: ${file.failure ?? ""}`));
  if (adapter?.software) badges.push(softwareBadge());
  return badges;
}

function tile(title: string, figure: string, note: string): HTMLElement {
  return element("div.tile", element("span", title), element("strong", figure), element("span", note));
}

function tiles(file: Result): HTMLElement[] {
  const ceilings = headlines.flatMap(([id, title]) => {
    const row = probe(file, id);
    return row ? [tile(title, figureOf(row), "")] : [];
  });
  const caches = (file.memory_levels ?? []).flatMap(({ name, size_bytes: size, latency_s: latency }) =>
    size === undefined ? [] : [tile(`${name} cache`, binary(size, "B"), `${si(latency, "s")} latency`)]);
  // Many winners would crowd the summary, and the section "Winners" has them all.
  const all = winnersOf(file);
  const winners = all.length > 4 ? [tile("Winners", `${String(all.length)} problem sizes`, "listed below")] : all.map(({ winner, row }) =>
    tile(`${winner.tied.length > 0 ? "Tie, led by" : "Winner:"} ${fieldsText(winner.params)}`, figureOf(row), shareOf(row) + (row.bound_by ? `; bound by ${row.bound_by}` : "")));
  const [best] = file.kind === "sweep" ? measured(file).sort(fastestFirst) : [];
  return [...(best ? [tile(`Best point of ${best.id}`, figureOf(best), fieldsText(best.params))] : []), ...winners, ...ceilings, ...caches];
}

export function summary(file: Result, index: number, all: Result[]): HTMLElement {
  const several = (file.adapters?.length ?? 1) > 1 ? (file.adapters ?? []) : [];
  const adapter = several.length > 0 ? null : file.adapter;
  const facts = [
    ...(adapter && file.device_name ? [adapter.name] : []),
    ...(adapter ? adapterFacts(adapter) : []),
    runtimeOf(file),
    file.host,
    file.started,
    `gpuassay ${file.tool_version} ${file.kind}`,
  ];
  const findings = (file.findings ?? []).map((finding) => element("li", finding));
  const card = element(
    "div.card.wide.summary",
    element("h2", all.length > 1 ? file.label : deviceTitle(file)),
    element("p.note", facts.filter(Boolean).join(" · ")),
    element("p.verdict", ...verdict(file, adapter)),
    ...several.map((one) => adapterLine(file, one)),
    element("div.tiles", ...tiles(file)),
  );
  if (findings.length > 0) card.append(folded("Findings", () => element("ul", ...findings), all.length === 1));
  card.style.borderLeftColor = colour(index);
  return card;
}
