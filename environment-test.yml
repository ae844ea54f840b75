# For `make test`: the launcher with which the lines in docs/reports.md are tried.
name: gpuassay-test
channels:
  - conda-forge
  - nodefaults
dependencies:
  - openmpi=5
