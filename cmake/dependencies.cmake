# Finds a package, or stops with one line that says how to get it.
macro(gpuassay_require package conda_name)
  find_package(${package} CONFIG QUIET)
  if(NOT ${package}_FOUND)
    message(FATAL_ERROR "${package} is missing: run `make build`, or install ${conda_name} and "
                        "add its prefix to CMAKE_PREFIX_PATH.")
  endif()
endmacro()

find_package(Threads REQUIRED)
gpuassay_require(fmt fmt)
gpuassay_require(nlohmann_json nlohmann_json)
gpuassay_require(inja inja)
gpuassay_require(FastFloat fast_float)
find_package(ZLIB REQUIRED)
find_package(EXPAT REQUIRED)
if(GPUASSAY_BUILD_COMMAND)
  gpuassay_require(CLI11 cli11)
  gpuassay_require(tomlplusplus tomlplusplus)
  gpuassay_require(lodepng lodepng)
  # Only the headers: the loader is opened at run time.
  find_path(VULKAN_INCLUDE_DIR vulkan/vulkan_core.h)
  if(NOT VULKAN_INCLUDE_DIR)
    message(FATAL_ERROR "Vulkan's headers are missing: run `make build`, or install "
                        "libvulkan-headers and add its prefix to CMAKE_PREFIX_PATH.")
  endif()
endif()
if(GPUASSAY_BUILD_TESTS)
  gpuassay_require(GTest gtest)
  gpuassay_require(rapidcheck rapidcheck)
endif()

# wgpu-native ships no CMake package. Its release archive keeps the headers in include/webgpu.
find_path(WGPU_INCLUDE_DIR wgpu.h PATH_SUFFIXES webgpu)
find_library(WGPU_LIBRARY wgpu_native)
if(NOT WGPU_INCLUDE_DIR OR NOT WGPU_LIBRARY)
  message(FATAL_ERROR "wgpu-native 27 is missing: run `make build`, or unpack an archive from "
                      "github.com/gfx-rs/wgpu-native/releases and add it to CMAKE_PREFIX_PATH.")
endif()
# The library has no soname, so linking it by its path would write that path into every program.
add_library(wgpu::native SHARED IMPORTED GLOBAL)
set_target_properties(wgpu::native PROPERTIES
  IMPORTED_LOCATION "${WGPU_LIBRARY}" IMPORTED_IMPLIB "${WGPU_LIBRARY}" IMPORTED_NO_SONAME ON
  INTERFACE_INCLUDE_DIRECTORIES "${WGPU_INCLUDE_DIR}")
add_library(gpuassay::wgpu ALIAS wgpu::native)
