cmake_minimum_required(VERSION 3.24)
project(gpuassay VERSION 0.1.0 LANGUAGES CXX)

option(GPUASSAY_BUILD_COMMAND "Build the gpuassay command" ${PROJECT_IS_TOP_LEVEL})
option(GPUASSAY_BUILD_TESTS "Build the tests and examples" ${GPUASSAY_BUILD_COMMAND})
option(GPUASSAY_BUILD_CUDA_BENCHMARKS "Build the comparison with CUB, cuBLAS and cuSPARSE" OFF)
option(GPUASSAY_WARNINGS_AS_ERRORS "Stop the build on a compiler warning" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

include(cmake/dependencies.cmake)
include(cmake/layers.cmake)

enable_testing()
if(GPUASSAY_BUILD_COMMAND)
  add_subdirectory(web)
endif()
add_subdirectory(src)

if(GPUASSAY_BUILD_TESTS)
  add_subdirectory(examples)
  add_subdirectory(tests)
  add_subdirectory(tools)
  add_subdirectory(benchmarks)
endif()
