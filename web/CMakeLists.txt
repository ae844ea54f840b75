# Bundles the report's page with its plotting library into page.inc, for src/report/html.cpp, and
# writes the outlines of the pictures' font into font.inc.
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
  COMMENT "Fetching the plotting library and the font" VERBATIM)

file(GLOB sources CONFIGURE_DEPENDS src/report/*)
add_custom_command(OUTPUT page.inc
  DEPENDS "${installed}" ${sources} page.html.in embed.cmake
  COMMAND ${with_node} node_modules/.bin/esbuild --bundle --minify --log-level=warning --outdir=.
          "${CMAKE_CURRENT_SOURCE_DIR}/src/report/main.ts" "${CMAKE_CURRENT_SOURCE_DIR}/src/report/report.css"
  COMMAND "${CMAKE_COMMAND}" -P "${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake"
  COMMENT "Bundling the report's page" VERBATIM)
add_custom_command(OUTPUT font.inc DEPENDS "${installed}" tools/font.js
  COMMAND ${with_node} node "${CMAKE_CURRENT_SOURCE_DIR}/tools/font.js"
  COMMENT "Embedding the pictures' font" VERBATIM)
add_custom_target(gpuassay_page DEPENDS page.inc font.inc)

if(GPUASSAY_BUILD_TESTS)
  function(gpuassay_node_test name file)
    add_test(NAME ${name} COMMAND "${node_folder}/node" test/${file}.test.js ${ARGN})
    set_tests_properties(${name} PROPERTIES
      ENVIRONMENT "GPUASSAY=$<TARGET_FILE:gpuassay_command>;SHADER_VARIANTS=$<TARGET_FILE:shader_variants>"
      ENVIRONMENT_MODIFICATION "PATH=path_list_prepend:${node_folder}"
      WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}" SKIP_RETURN_CODE 77 TIMEOUT 1200)
  endfunction()

  gpuassay_node_test(Report.InChromium report)
  gpuassay_node_test(Outputs.Native outputs native)
  gpuassay_node_test(Launchers.AsDocumented launchers)
  gpuassay_node_test(Shaders.InDawn dawn)
  # These try what `make web` has left in dist/.
  gpuassay_node_test(Web.PageInChromium page chromium)
  gpuassay_node_test(Web.PageInFirefox page firefox)
  gpuassay_node_test(Web.KernelViewInChromium kernel-page chromium)
  gpuassay_node_test(Web.KernelViewInFirefox kernel-page firefox)
  gpuassay_node_test(Web.GraphViewInChromium graph-page chromium)
  gpuassay_node_test(Web.GraphViewInFirefox graph-page firefox)
  gpuassay_node_test(Web.CompileQueue compile-queue)
  gpuassay_node_test(Web.FramePacing frame-pacing)
  gpuassay_node_test(Web.ScreenRoutes screen chromium)
  gpuassay_node_test(Web.Command command)
  gpuassay_node_test(Web.CommandOutputs outputs node)
  gpuassay_node_test(Web.Package package)
  gpuassay_node_test(Web.Library library)
  gpuassay_node_test(Web.Graphs graphs)
  gpuassay_node_test(Web.Properties properties)
  gpuassay_node_test(Web.Rearranging rearranging)
  gpuassay_node_test(Web.MatrixUnits matrices)
  # Chromium's software adapter is slow, and sharing its cores could pass the page's timeout.
  set_tests_properties(Web.PageInChromium Web.KernelViewInChromium Web.GraphViewInChromium
                       PROPERTIES RUN_SERIAL ON TIMEOUT 1800)
endif()
