# The WebAssembly toolchain, for `make web`. The libraries' headers come from environment.yml.
name: gpuassay-web
channels:
  - conda-forge
  - nodefaults
dependencies:
  - emscripten=4.0.9
