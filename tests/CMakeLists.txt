include(GoogleTest)

if(NOT MSVC)
  add_compile_options(-O0)  # They build three times as fast.
endif()

# One program for each layer, from the folder of its name.
function(gpuassay_tests layer)
  file(GLOB sources CONFIGURE_DEPENDS "${layer}/*.cpp")
  add_executable(${layer}_tests ${sources})
  target_include_directories(${layer}_tests PRIVATE "${CMAKE_CURRENT_SOURCE_DIR}")
  target_link_libraries(${layer}_tests PRIVATE gpuassay_${layer} GTest::gmock_main fmt::fmt
                                               nlohmann_json::nlohmann_json)
  gpuassay_warnings(${layer}_tests)
  target_compile_definitions(${layer}_tests PRIVATE GPUASSAY_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  gtest_discover_tests(${layer}_tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES)
endfunction()

foreach(layer base measure analysis reflect gpu primitives graph bench check tune workflow report native cli)
  gpuassay_tests(${layer})
endforeach()
target_link_libraries(primitives_tests PRIVATE rapidcheck wgpu::native)
target_link_libraries(graph_tests PRIVATE ZLIB::ZLIB)
target_link_libraries(analysis_tests PRIVATE gpuassay_report)
target_link_libraries(workflow_tests PRIVATE gpuassay_check gpuassay_tune)
target_link_libraries(cli_tests PRIVATE gpuassay_check gpuassay_tune)

# Lavapipe's subgroups are as wide as its vectors: 8 lanes by default, and 4 and 16 here.
foreach(bits 128 512)
  add_test(NAME Subgroups.${bits}_bits COMMAND primitives_tests --gtest_filter=*Calls.InABatch*vulkan)
  set_tests_properties(Subgroups.${bits}_bits PROPERTIES ENVIRONMENT LP_NATIVE_VECTOR_WIDTH=${bits})
endforeach()

add_test(NAME DefaultLimits.Graphs COMMAND graph_tests --gtest_filter=*vulkan:-*Million*)
set_tests_properties(DefaultLimits.Graphs PROPERTIES ENVIRONMENT GPUASSAY_TEST_DEFAULT_LIMITS=1)

add_subdirectory(compatibility)
add_subdirectory(fuzz)
add_subdirectory(layers)
