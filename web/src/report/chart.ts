// What all the plots share.
import * as Plot from "@observablehq/plot";

import { element } from "./dom";
import { figureOf, label, shareOf, si } from "./format";
import type { Measured, Result } from "./result";

/** What a section is drawn from. */
export interface View {
  /** Whole, for their ceilings and colours. */
  all: Result[];
  /** With only the rows and checks that pass the filter. */
  files: Result[];
  /** The room for a plot across the page, and for one in a column, in pixels. */
  wide: number;
  column: number;
}

const palette = ["#4269d0", "#e8730c", "#3ca951", "#a463f2", "#e0457b", "#17a2b8", "#9c6b4e"];

export function colour(index: number): string {
  return palette[index % palette.length] ?? "gray";
}

/** For the files that `marked` come from. Each keeps its colour across the page. */
export function fileColours(view: View, marked: { file: string }[]): Plot.ScaleOptions {
  const labels = view.all.map((file) => file.label);
  const domain = labels.filter((name) => marked.some(({ file }) => file === name));
  const range = domain.map((name) => colour(labels.indexOf(name)));
  return { type: "categorical", domain, range, legend: domain.length > 1 };
}

export function logAxis(title: string): Plot.ScaleOptions {
  return { type: "log", label: title, grid: true, ticks: 5, tickSize: 3, tickFormat: "~s" };
}

export function tooltip(row: Measured): string {
  const sustained = `sustained ${si(row.sustained ?? row.value, row.unit)}`;
  const lines = [label(row), figureOf(row), sustained, shareOf(row), ...(row.notes ?? []), row.file];
  return lines.filter((line) => line !== "").join("\n");
}

export function chart(title: string, options: Plot.PlotOptions, selector = "div.card"): HTMLElement {
  const style = { fontSize: "12px", fontFamily: "inherit", overflow: "visible" };
  const plot = Plot.plot({ style, marginLeft: 46, marginTop: 28, marginBottom: 38, ...options });
  return element(selector, element("h3", title), plot);
}
