// The operator that combines elements.
alias T = {{ type }};

{{ declarations }}

fn combine(a: T, b: T) -> T {
  return {{ combine }};
}

fn identity() -> T {
  return {{ identity }};
}
