# The four WebAssembly modules. web/build.js wraps them into the page and the npm package.
function(gpuassay_module name)
  cmake_parse_arguments(PARSE_ARGV 1 module "" "" "USES;SETTINGS")
  file(GLOB sources CONFIGURE_DEPENDS *.cpp ${name}/*.cpp ${name}/*/*.cpp)
  add_executable(${name} ${sources})
  set(view "${PROJECT_BINARY_DIR}/layers/bindings")
  file(MAKE_DIRECTORY "${view}")
  file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}" "${view}/bindings" SYMBOLIC)
  target_include_directories(${name} PRIVATE "${view}")
  list(TRANSFORM module_USES PREPEND gpuassay_)
  target_link_libraries(${name} PRIVATE ${module_USES} fmt::fmt nlohmann_json::nlohmann_json)
  set_target_properties(${name} PROPERTIES SUFFIX .mjs
                                           RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/modules")
  # Emscripten's own JSPI setting would keep a module from loading where JSPI is missing, so
  # web/src/core/module.ts wraps the one import that suspends.
  set(settings MODULARIZE EXPORT_ES6 ALLOW_MEMORY_GROWTH MAXIMUM_MEMORY=4GB STACK_SIZE=1MB
               DYNAMIC_EXECUTION=0 INCOMING_MODULE_JS_API=instantiateWasm,locateFile,preRun
               EXPORTED_FUNCTIONS=_malloc,_free,__emscripten_stack_restore ${module_SETTINGS})
  list(TRANSFORM settings PREPEND -s)
  target_link_options(${name} PRIVATE --no-entry ${settings} -sERROR_ON_UNDEFINED_SYMBOLS=0 -sWARN_ON_UNDEFINED_SYMBOLS=0)
  gpuassay_warnings(${name})
endfunction()

# These three use nothing of the environment that they name, so they run in Node as well.
gpuassay_module(compute USES graph SETTINGS ENVIRONMENT=web FILESYSTEM=0)
gpuassay_module(files USES graph SETTINGS ENVIRONMENT=web FILESYSTEM=0)
gpuassay_module(assay USES native report graph SETTINGS ENVIRONMENT=web FILESYSTEM=0)
gpuassay_module(command USES cli SETTINGS ENVIRONMENT=node NODERAWFS EXPORTED_RUNTIME_METHODS=ENV)
