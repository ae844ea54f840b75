gpuassay_layer(os LIBRARIES ${CMAKE_DL_LIBS})
gpuassay_layer(measure LIBRARIES nlohmann_json::nlohmann_json)
gpuassay_layer(gpu LIBRARIES wgpu::native pantor::inja nlohmann_json::nlohmann_json
                             Threads::Threads)
gpuassay_layer(primitives USES gpu)
gpuassay_layer(graph USES primitives LIBRARIES ZLIB::ZLIB FastFloat::fast_float)
add_library(gpuassay::gpuassay ALIAS gpuassay_graph)

if(GPUASSAY_BUILD_COMMAND)
  gpuassay_layer(bench USES os measure graph LIBRARIES tomlplusplus::tomlplusplus muparser::muparser)
  gpuassay_layer(check USES os bench)
  gpuassay_layer(report USES measure LIBRARIES lodepng pantor::inja nlohmann_json::nlohmann_json)
  target_include_directories(gpuassay_report PRIVATE "${PROJECT_BINARY_DIR}/web")
  add_dependencies(gpuassay_report gpuassay_page)
  gpuassay_layer(cli USES check report LIBRARIES CLI11::CLI11 nlohmann_json::nlohmann_json)
  target_compile_definitions(gpuassay_cli PRIVATE GPUASSAY_VERSION="${PROJECT_VERSION}")
  add_library(gpuassay::benchmark ALIAS gpuassay_cli)

  add_executable(gpuassay_command cli/main.cpp)
  target_link_libraries(gpuassay_command PRIVATE gpuassay_cli)
  set_target_properties(gpuassay_command PROPERTIES OUTPUT_NAME gpuassay
                                                    RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
  gpuassay_warnings(gpuassay_command)
endif()
