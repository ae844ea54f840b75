# Kept apart from environment.yml so that `make run` does not download a second compiler.
name: gpuassay-lint
channels:
  - conda-forge
  - nodefaults
dependencies:
  - clang-tools=21.1.8
  - clang-format=21.1.8
  - clang-21=21.1.8  # For the built-in headers that clang-tidy reads.
