// The top of the page: each file's device, verdict and headline ceilings.
import { colour } from "./chart";
import { badge, element } from "./dom";
import { fieldsText, figureOf, shareOf } from "./format";
import { adapterFacts, deviceTitle, groupBy, matches, measured, probe, runtimeOf, type Result } from "./result";

const headlines = [
  ["f32-fma-scalar", "f32 arithmetic"],
  ["f16-fma-vec4", "f16 arithmetic"],
  ["matrix-f16-f32", "f16 matrix units"],
  ["read-linear", "Memory read"],
  ["copy-linear", "Memory copy"],
  ["workgroup-memory-read", "Workgroup memory"],
  ["upload", "Upload"],
] as const;

function verdict(file: Result): HTMLElement[] {
  const words = new Map([["ok", "verified"], ["not_run", "not run"], ["pass", "passed"], ["fail", "failed"]]);
  const entries = [...file.results, ...(file.checks ?? [])];
  const badges = groupBy(entries, (entry) => entry.status).map(([status, group]) =>
    badge(status, `${String(group.length)} ${words.get(status) ?? status}`),
  );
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
  if ((file.adapters ?? [file.adapter]).some((adapter) => adapter?.software)) {
    badges.push(badge("deviation", "Software adapter: the CPU, not a GPU"));
  }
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
  const winners = (file.winners ?? []).slice(-3).flatMap((winner) => {
    const row = measured(file).find((r) => r.id === winner.id && matches(r.params, winner.params));
    const title = `${winner.tied.length > 0 ? "Tie, led by" : "Winner:"} ${fieldsText(winner.params)}`;
    const bound = row?.bound_by ? `; bound by ${row.bound_by}` : "";
    return row ? [tile(title, figureOf(row), shareOf(row) + bound)] : [];
  });
  return [...winners, ...ceilings];
}

export function summary(file: Result, index: number, all: Result[]): HTMLElement {
  const adapter = file.adapter;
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
    element("p.verdict", ...verdict(file)),
    element("div.tiles", ...tiles(file)),
  );
  if (findings.length > 0) {
    const details = element("details", element("summary", "Findings"), element("ul", ...findings));
    details.toggleAttribute("open", all.length === 1);
    card.append(details);
  }
  card.style.borderLeftColor = colour(index);
  return card;
}
