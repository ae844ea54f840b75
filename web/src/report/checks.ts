// What `check` found: verdicts, precision tables and the soak.
import * as Plot from "@observablehq/plot";

import { chart, type View } from "./chart";
import { badge, element, section, table } from "./dom";
import { fieldText, si } from "./format";
import { groupBy, type Check, type Fields } from "./result";

type Found = Check & { device: string };

function card(title: string, content: HTMLElement): HTMLElement {
  return element("div.card.wide", element("h3", title), content);
}

function checksOf(view: View): Found[] {
  return view.files.flatMap((file) =>
    (file.checks ?? []).map((check) => {
      const adapter = file.adapters?.find(({ index }) => index === check.adapter);
      const device = `${String(check.adapter)}: ${adapter?.name ?? ""}${adapter && adapter.backend !== "unknown" ? ` (${adapter.backend})` : ""}`;
      return { ...check, device: view.files.length > 1 && file.adapters?.length === 1 ? file.label : device };
    }),
  );
}

export function verdicts(view: View): HTMLElement[] {
  const passed = (check: Check): boolean => check.status === "pass";
  const cards = groupBy(checksOf(view), (check) => check.device).map(([device, checks]) => {
    const listed = (chosen: Found[]): HTMLElement =>
      table(["check", "verdict", "found", "expected", "whose defect", "what it means"], chosen.map((c) => [c.id, badge(c.status), c.found, c.expected, c.culprit, c.meaning]));
    const others = checks.filter((check) => !passed(check));
    const rest = element("details", element("summary", `${String(checks.length - others.length)} passed`), listed(checks.filter(passed)));
    return card(device, element("div", others.length > 0 ? listed(others) : undefined, rest));
  });
  const unopened = view.files.flatMap((file) => file.adapters ?? []).flatMap(({ name, backend, failure }) =>
    failure === undefined ? [] : [card(`${name} (${backend})`, badge("fail", failure))],
  );
  return section("checks", "Checks", "A deviation breaks the specification in a way that gpuassay's own kernels avoid.", [...unopened, ...cards]);
}

function errorTable(title: string, checks: Found[], columns: string[]): HTMLElement[] {
  const rows = checks.flatMap((check) => check.measurements.map((fields) => [check.id, badge(check.status), ...columns.map((name) => fieldText(fields[name]))]));
  return rows.length > 0 ? [card(title, table(["check", "verdict", ...columns.map((name) => name.replace("_", " "))], rows))] : [];
}

export function precision(view: View): HTMLElement[] {
  const cards = groupBy(checksOf(view), (check) => check.device).flatMap(([device, checks]) => {
    const having = (name: string): Found[] => checks.filter((check) => name in (check.measurements[0] ?? {}));
    return [
      ...errorTable(`Matmul on ${device}`, having("shape"), ["shape", "inputs", "absolute", "relative", "ulp", "bound", "host_absolute"]),
      ...errorTable(`Built-in functions on ${device}`, having("worst_x"), ["inputs", "outside", "ulp", "absolute", "worst_x", "worst_y"]),
    ];
  });
  return section("precision", "Precision", "The largest errors against a double-precision reference.", cards);
}

export function soak(view: View): HTMLElement[] {
  const stretches = checksOf(view).filter((check) => check.id.startsWith("soak"))
    .flatMap(({ id, device, measurements }) => measurements.map((fields): Fields => ({ ...fields, id, device })));
  const title = (s: Fields): string => `${si(Number(s.value), String(s.unit))}\n${String(s.wrong)} wrong of ${String(s.answers)}`;
  const charts = groupBy(stretches, (stretch) => String(stretch.id)).map(([id, group]) =>
    chart(id, {
      width: view.column,
      height: 240,
      x: { label: "seconds" },
      y: { label: String(group[0].unit), zero: true, grid: true, tickFormat: "~s" },
      color: { legend: true },
      marks: [Plot.line(group, { x: "at_s", y: "value", stroke: "device", marker: "dot", tip: true, title })],
    }),
  );
  return section("soak", "Soak", "Throughput at full load. A fall is throttling.", charts);
}
