// What all the plots share.
import * as Plot from "@observablehq/plot";

import { element, type Child } from "./dom";
import { figureOf, label, shareOf, si } from "./format";
import type { Difference, Measured, Notes, Result } from "./result";

/** What a section is drawn from. */
export interface View {
  /** Whole, for their ceilings and colours. */
  all: Result[];
  /** With only the rows and checks that pass the filter. */
  files: Result[];
  /** Whether a row of the file's comparison passes the filter. */
  shows: (file: Result, difference: Difference) => boolean;
  notes: Notes;
  /** See ReportPlace. */
  comparedElsewhere: boolean;
  /** The room for a plot across the page, and for one in a column, in pixels. */
  wide: number;
  column: number;
}

/** One for each file that can be overlaid. */
const palette = ["#4269d0", "#e8730c", "#3ca951", "#a463f2", "#e0457b", "#17a2b8", "#9c6b4e", "#c9a800", "#7b8494", "#ff8ab7", "#0b6e6e", "#8fb339"];

export function colour(index: number): string {
  return palette[index % palette.length] ?? "gray";
}

/** Each file keeps its colour across the page. */
export function colourOf(view: View, file: string): string {
  return colour(view.all.findIndex((one) => one.label === file));
}

function labelsIn(view: View, marked: { file: string }[]): string[] {
  return view.all.map((file) => file.label).filter((name) => marked.some(({ file }) => file === name));
}

/** A plot's colours for the files that `marked` come from. */
export function fileColours(view: View, marked: { file: string }[]): Plot.ScaleOptions {
  const domain = labelsIn(view, marked);
  return { type: "categorical", domain, range: domain.map((name) => colourOf(view, name)), legend: domain.length > 1 };
}

/** The same colours for what is not a plot. One file alone needs no legend. */
export function legend(view: View, marked: { file: string }[]): HTMLElement | undefined {
  const swatches = labelsIn(view, marked).map((name) => {
    const swatch = element("i");
    swatch.style.background = colourOf(view, name);
    return element("span", swatch, name);
  });
  return view.all.length > 1 ? element("p.swatches", ...swatches) : undefined;
}

export function logAxis(title: string): Plot.ScaleOptions {
  return { type: "log", label: title, grid: true, ticks: 5, tickSize: 3, tickFormat: "~s" };
}

export function tooltip(row: Measured): string {
  const sustained = `sustained ${si(row.sustained ?? row.value, row.unit)}`;
  const lines = [label(row), figureOf(row), sustained, shareOf(row), ...(row.notes ?? []), row.file];
  return lines.filter((line) => line !== "").join("\n");
}

/** `above` goes between the title and the plot. */
export function chart(title: string, options: Plot.PlotOptions, above: Child[] = [], selector = "div.card"): HTMLElement {
  const style = { fontSize: "12px", fontFamily: "inherit", overflow: "visible" };
  const plot = Plot.plot({ style, marginLeft: 46, marginRight: 24, marginTop: 28, marginBottom: 38, ...options });
  return element(selector, element("h3", title), ...above, plot);
}
