// The address holds the view and its options, as in "#measure?benchmarks=f32-*,memory&length=full".

export const views = ["measure", "check", "kernel", "graph", "results"] as const;

export interface Address {
  view: (typeof views)[number];
  options: Partial<Record<string, string>>;
}

export function currentAddress(): Address {
  const [, name, query] = /^#?([^?]*)\??(.*)$/s.exec(location.hash) ?? [];
  return { view: views.find((view) => view === name) ?? "measure", options: Object.fromEntries(new URLSearchParams(query)) };
}

export function linkTo(view: Address["view"], options: Address["options"] = {}): string {
  const query = new URLSearchParams(Object.entries(options).flatMap(([name, value]) => (value ? [[name, value]] : [])));
  return `#${view}${query.size > 0 ? "?" : ""}${query.toString().replaceAll("%2C", ",")}`;
}
