// The samples that src/bindings/assay/explorer/sample.cpp generates.

export const samples: Partial<Record<string, string>> = { small: "150 nodes", medium: "5,000 nodes", large: "100,000 nodes", million: "A million nodes" };
