# The layers, from the bottom up. docs/architecture.md says what each is for.
gpuassay_layer(base LIBRARIES Threads::Threads FastFloat::fast_float nlohmann_json::nlohmann_json)
gpuassay_layer(reflect USES base)
gpuassay_layer(gpu USES reflect LIBRARIES wgpu::native pantor::inja nlohmann_json::nlohmann_json)
target_compile_definitions(gpuassay_gpu PRIVATE GPUASSAY_SYSTEM="${CMAKE_SYSTEM_NAME}")
gpuassay_layer(primitives USES gpu)
gpuassay_layer(graph USES primitives LIBRARIES ZLIB::ZLIB EXPAT::EXPAT FastFloat::fast_float)
if(EMSCRIPTEN)
  # The rest of the layer leaves its work to the device, and is made small.
  foreach(name store layout/host_field files/edge_rows files/fields files/matrix_market
               files/name_table files/numbers files/read)
    set_source_files_properties(graph/${name}.cpp PROPERTIES COMPILE_OPTIONS -O2)
  endforeach()
endif()
add_library(gpuassay::gpuassay ALIAS gpuassay_graph)

if(GPUASSAY_BUILD_COMMAND)
  gpuassay_layer(measure USES base LIBRARIES nlohmann_json::nlohmann_json)
  gpuassay_layer(analysis USES measure LIBRARIES nlohmann_json::nlohmann_json)
  gpuassay_layer(bench USES measure graph)
  gpuassay_layer(check USES bench)
  gpuassay_layer(tune USES bench analysis LIBRARIES tomlplusplus::tomlplusplus FastFloat::fast_float
                                           pantor::inja nlohmann_json::nlohmann_json)
  gpuassay_layer(workflow USES analysis HIDES check tune LIBRARIES nlohmann_json::nlohmann_json)
  target_compile_definitions(gpuassay_workflow PRIVATE GPUASSAY_VERSION="${PROJECT_VERSION}")

  gpuassay_layer(report USES analysis LIBRARIES lodepng pantor::inja nlohmann_json::nlohmann_json)
  target_include_directories(gpuassay_report PRIVATE "${PROJECT_BINARY_DIR}/web")
  add_dependencies(gpuassay_report gpuassay_page)

  gpuassay_layer(native USES workflow LIBRARIES Threads::Threads ${CMAKE_DL_LIBS})
  target_include_directories(gpuassay_native SYSTEM PRIVATE "${VULKAN_INCLUDE_DIR}")
  gpuassay_layer(cli USES native report LIBRARIES CLI11::CLI11 nlohmann_json::nlohmann_json)
  target_compile_definitions(gpuassay_cli PRIVATE GPUASSAY_VERSION="${PROJECT_VERSION}")
  add_library(gpuassay::benchmark ALIAS gpuassay_cli)
endif()

if(EMSCRIPTEN)
  add_subdirectory(bindings)
elseif(GPUASSAY_BUILD_COMMAND)
  add_executable(gpuassay_command cli/main.cpp)
  target_link_libraries(gpuassay_command PRIVATE gpuassay_cli)
  set_target_properties(gpuassay_command PROPERTIES OUTPUT_NAME gpuassay
                                                    RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
  gpuassay_warnings(gpuassay_command)
endif()
