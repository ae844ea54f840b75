# Kept apart from environment.yml so that `make run` does not download a second compiler.
name: gpuassay-lint
channels:
  - conda-forge
  - nodefaults
dependencies:
  - clang-tools=22.1.0
  - clang-format=22.1.0
  - clang-22=22.1.0  # For the built-in headers that clang-tidy reads.
  # For the comparison with SciPy.
  - ruff=0.16.9
  - mypy=2.3.0
  - numpy=2.3.5
