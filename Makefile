# A thin front for environment.yml and the CMake presets. Set-up talks on standard error, so that
# `make run ARGS="--json -"` leaves nothing but JSON on standard output.

CONDA_TOOL ?= $(firstword $(foreach tool,micromamba mamba conda,$(shell command -v $(tool))) \
                          $(MAMBA_EXE) $(CONDA_EXE))
BIN := .env/bin
LINT := .env-lint/bin
NPM := cd web && PATH="$(CURDIR)/$(BIN):$$PATH" npm --loglevel=error
SOURCES = $(shell find include src tests tools examples benchmarks -path 'tests/compatibility/*' -prune \
                    -o \( -name '*.[ch]pp' -o -name '*.cu' -o -name '*.cuh' \) -print)

.PHONY: build run web run-node serve test package test-package sanitize fuzz lint format docs benchmarks configure clean distclean

build: configure
	@$(BIN)/cmake --build --preset default --target gpuassay_command >&2

run: build
	@build/gpuassay $(ARGS)

# The page in dist/web/, and the npm package in dist/.
web: build-web/build.ninja web/node_modules/.package-lock.json
	@$(BIN)/cmake --build --preset web >&2
	@rm -f dist/*.tgz
	@$(NPM) run --silent build

# Mesa's software device is added to the system's drivers, as it is for the native command.
run-node: web
	@ln -sfn ../web/node_modules build-web/node_modules
	@VK_ADD_DRIVER_FILES="$(CURDIR)/.env/share/vulkan/icd.d/lvp_icd.x86_64.json" \
	  $(BIN)/node build-web/package/command/gpuassay.js $(ARGS)

serve: web
	@$(NPM) run --silent serve

test: configure web .env-test/ready
	@$(BIN)/cmake --build --preset default
	@$(BIN)/ctest --preset default $(ARGS)

package: configure
	@$(BIN)/cmake --build --preset default --target gpuassay_installed
	@rm -f dist/*.tar.gz
	@$(BIN)/cpack --config build/CPackConfig.cmake -B dist
	@rm -rf dist/_CPack_Packages

test-package: package
	@tests/package/run dist/*.tar.gz

sanitize: web .env-test/ready
	@$(BIN)/cmake --preset sanitize --log-level=WARNING
	@$(BIN)/cmake --build --preset sanitize
	@$(BIN)/ctest --preset sanitize $(ARGS)

# An input that fails is saved in build-fuzz/.
FUZZ_SECONDS ?= 60
FUZZ_READERS ?= $(notdir $(wildcard tests/fuzz/seeds/*))
fuzz: .env/ready .env-fuzz/ready
	@$(BIN)/cmake --preset fuzz --log-level=WARNING
	@$(BIN)/cmake --build build-fuzz --target fuzz_readers
	@set -e; for reader in $(FUZZ_READERS); do \
	  mkdir -p build-fuzz/corpus/$$reader; \
	  GPUASSAY_FUZZ_READER=$$reader build-fuzz/tests/fuzz/fuzz_readers -max_total_time=$(FUZZ_SECONDS) \
	    -timeout=10 -artifact_prefix=build-fuzz/$$reader- $(ARGS) \
	    build-fuzz/corpus/$$reader tests/fuzz/seeds/$$reader; \
	done

# Runs clang-tidy on the files of the build $(1) that match $(2), with the further flags $(3).
tidy = sed -n 's/^ *"file": "\(.*\)",$$/"\1"/p' $(1)/compile_commands.json | grep -E '$(2)' | \
  xargs -n 1 -P "$$(getconf _NPROCESSORS_ONLN)" $(LINT)/clang-tidy -p $(1) --quiet $(3) \
  --extra-arg=-fno-caret-diagnostics --extra-arg=-Wno-unknown-warning-option

# Of the WebAssembly build, only the layers that differ from the native build are checked.
lint: configure build-web/build.ninja .env-lint/ready web/node_modules/.package-lock.json
	@$(NPM) run --silent lint
	@$(BIN)/cmake --build --preset default --target gpuassay_page
	@$(BIN)/cmake --build --preset web --target gpuassay_page
	@$(LINT)/clang-format --dry-run --Werror $(SOURCES)
	@$(LINT)/ruff check --quiet --no-cache --line-length 100 benchmarks
	@$(LINT)/mypy --strict --ignore-missing-imports --cache-dir build/mypy benchmarks
	@$(call tidy,build,.,--extra-arg=--gcc-toolchain="$(CURDIR)/.env" \
	  --extra-arg=--sysroot="$(CURDIR)/.env/x86_64-conda-linux-gnu/sysroot")
	@$(call tidy,build-web,gpuassay_(base|gpu|graph|native|report)\.dir|bindings,\
	  $$(PATH="$(CURDIR)/.env-web/bin:$$PATH" em++ --cflags -fwasm-exceptions | sed 's/[^ ][^ ]*/--extra-arg=&/g'))

format: .env-lint/ready
	@$(LINT)/clang-format -i $(SOURCES)

# CUDA_ARCH=90 builds for a card that is not in this machine.
benchmarks: .env/ready
	$(if $(shell command -v nvcc),,$(error the comparison needs nvcc on the PATH; install NVIDIA's CUDA toolkit))
	@$(BIN)/cmake --preset default -B build-cuda --log-level=WARNING \
	  -DGPUASSAY_BUILD_CUDA_BENCHMARKS=ON -DCMAKE_CUDA_ARCHITECTURES=$(or $(CUDA_ARCH),native)
	@$(BIN)/cmake --build build-cuda --target against_cuda cublas_product

docs: configure
	@$(BIN)/cmake --build --preset default --target catalogue_page
	@build/tools/catalogue_page > docs/catalogue.md

configure: build/build.ninja

build/build.ninja: .env/ready CMakePresets.json
	@$(BIN)/cmake --preset default --log-level=WARNING >&2
	@touch $@

build-web/build.ninja: .env/ready .env-web/ready CMakePresets.json
	@$(BIN)/cmake --preset web --log-level=WARNING >&2
	@touch $@

web/node_modules/.package-lock.json: .env/ready web/package-lock.json
	@$(NPM) ci --ignore-scripts >&2

.env/ready: environment.yml
.env-lint/ready: environment-lint.yml
.env-fuzz/ready: environment-fuzz.yml
.env-test/ready: environment-test.yml
.env-web/ready: environment-web.yml
.env/ready .env-lint/ready .env-fuzz/ready .env-test/ready .env-web/ready:
	$(if $(CONDA_TOOL),,$(error micromamba, mamba or conda is needed; get one from https://mamba.readthedocs.io/en/latest/installation/micromamba-installation.html))
	@echo "Installing $< into $(@D)/" >&2
	@rm -rf $(@D)
	@CONDA_ALWAYS_YES=true MAMBA_ALWAYS_YES=true "$(CONDA_TOOL)" env create --quiet \
	  --prefix "$(CURDIR)/$(@D)" --file $< >&2
	@touch $@

clean:
	rm -rf build build-cuda build-fuzz build-sanitize build-web dist

distclean: clean
	rm -rf .env .env-lint .env-fuzz .env-test .env-web web/node_modules
