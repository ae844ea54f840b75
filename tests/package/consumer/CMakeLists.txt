# A user's project, which builds our examples. It fetches gpuassay if REPOSITORY is set.
cmake_minimum_required(VERSION 3.24)
project(consumer CXX)

if(REPOSITORY)
  include(FetchContent)
  FetchContent_Declare(gpuassay GIT_REPOSITORY "${REPOSITORY}" GIT_TAG main)
  FetchContent_MakeAvailable(gpuassay)
else()
  find_package(gpuassay 0.1 REQUIRED)
  add_executable(benchmark "${EXAMPLES}/benchmark.cpp")
  target_link_libraries(benchmark PRIVATE gpuassay::benchmark)
endif()

add_executable(pagerank "${EXAMPLES}/pagerank.cpp")
target_link_libraries(pagerank PRIVATE gpuassay::gpuassay)
add_executable(interop "${EXAMPLES}/interop.cpp")
target_link_libraries(interop PRIVATE gpuassay::gpuassay gpuassay::wgpu)
