# Bundles the report's page with its plotting library into page.inc, for src/report/html.cpp.
find_program(GPUASSAY_NPM npm)
if(NOT GPUASSAY_NPM)
  message(FATAL_ERROR "npm is missing: run `make build`, or install Node.js. The library alone "
                      "(-DGPUASSAY_BUILD_COMMAND=OFF) does not need it.")
endif()
get_filename_component(node_folder "${GPUASSAY_NPM}" DIRECTORY)
set(with_node "${CMAKE_COMMAND}" -E env --modify "PATH=path_list_prepend:${node_folder}"
              "NODE_PATH=${CMAKE_CURRENT_BINARY_DIR}/node_modules")

set(installed "${CMAKE_CURRENT_BINARY_DIR}/node_modules/.package-lock.json")
set(manifests package.json package-lock.json .npmrc)
list(TRANSFORM manifests PREPEND "${CMAKE_CURRENT_SOURCE_DIR}/")
add_custom_command(OUTPUT "${installed}" DEPENDS ${manifests}
  COMMAND "${CMAKE_COMMAND}" -E copy ${manifests} .
  COMMAND ${with_node} "${GPUASSAY_NPM}" ci --omit=dev --ignore-scripts --loglevel=error
  COMMENT "Fetching the plotting library" VERBATIM)

file(GLOB sources CONFIGURE_DEPENDS src/*)
add_custom_command(OUTPUT page.inc
  DEPENDS "${installed}" ${sources} page.html.in embed.cmake
  COMMAND ${with_node} node_modules/.bin/esbuild --bundle --minify --log-level=warning --outdir=.
          "${CMAKE_CURRENT_SOURCE_DIR}/src/main.ts" "${CMAKE_CURRENT_SOURCE_DIR}/src/page.css"
  COMMAND "${CMAKE_COMMAND}" -P "${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake"
  COMMENT "Bundling the report's page" VERBATIM)
add_custom_target(gpuassay_page DEPENDS page.inc)

if(GPUASSAY_BUILD_TESTS)
  add_test(NAME Report.InChromium COMMAND "${node_folder}/node" test/report.test.js)
  add_test(NAME Shaders.InDawn COMMAND "${node_folder}/node" test/dawn.test.js)
  set_tests_properties(Report.InChromium Shaders.InDawn PROPERTIES
    ENVIRONMENT "GPUASSAY=$<TARGET_FILE:gpuassay_command>;SHADER_VARIANTS=$<TARGET_FILE:shader_variants>"
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}" SKIP_RETURN_CODE 77)
endif()
