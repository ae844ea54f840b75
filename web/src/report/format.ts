import type { Field, Fields, Row } from "./result";

function scaled(value: number, base: number, prefixes: string[], one: number): [number, string] {
  const wanted = value > 0 ? Math.floor(Math.log(value * 1.0005) / Math.log(base)) : 0;
  const power = Math.max(-one, Math.min(wanted, prefixes.length - 1 - one));
  return [value / base ** power, prefixes[power + one] ?? ""];
}

/** "66.1 TFLOP/s" */
export function si(value: number, unit = "", digits = 3): string {
  const [rest, prefix] = scaled(value, 1000, ["p", "n", "µ", "m", "", "k", "M", "G", "T", "P"], 4);
  return `${String(Number(rest.toPrecision(digits)))}${unit ? " " : ""}${prefix}${unit}`;
}

/** A count or a size by powers of 1024: "64 Ki", "2 MiB". */
export function binary(value: number, unit = ""): string {
  const [rest, prefix] = scaled(value, 1024, ["", "Ki", "Mi", "Gi", "Ti"], 0);
  return `${String(Number(rest.toPrecision(4)))} ${prefix}${unit}`.trim();
}

/** A ratio as a change: 1.1 is "+10.0%". */
export function percent(ratio: number): string {
  return `${ratio < 0.9995 ? "−" : "+"}${Math.abs(100 * (ratio - 1)).toFixed(1)}%`;
}

export function fieldText(value: Field | undefined): string {
  if (typeof value === "number" && !Number.isInteger(value)) {
    return Math.abs(value) < 0.001 ? value.toExponential(2) : value.toPrecision(4);
  }
  return value === null ? "∞" : String(value ?? "");
}

export function fieldsText(fields: Fields): string {
  return Object.entries(fields)
    .map(([name, value]) =>
      name.endsWith("_bytes") ? binary(Number(value), "B") : `${name}=${String(value)}`,
    )
    .join(" ");
}

export function label(row: Pick<Row, "id" | "params">): string {
  return `${row.id} ${fieldsText(row.params)}`.trim();
}

/** The value, which never stands without its mark if it was not checked. */
export function figureOf(row: Row & { value: number }): string {
  return si(row.value, row.unit) + (row.status === "ok" ? "" : " UNVERIFIED");
}

export function shareOf(row: Row): string {
  const share = row.ceiling?.share;
  return share === undefined ? "" : `${(100 * share).toFixed(0)}% of ${row.ceiling?.id ?? ""}`;
}
