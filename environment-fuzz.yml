# Clang, for libFuzzer. The libraries are those of environment.yml.
name: gpuassay-fuzz
channels:
  - conda-forge
  - nodefaults
dependencies:
  - clangxx=22.1.0
  - compiler-rt=22.1.0
