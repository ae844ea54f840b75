# What dependencies.cmake is to a native build, and the compiler's settings for WebAssembly.
set(GPUASSAY_HEADERS "" CACHE PATH "The folder with the headers of environment.yml's libraries")

# Every library of this build is used as headers alone. The host stands in for the others.
function(gpuassay_headers target)
  add_library(${target} INTERFACE IMPORTED GLOBAL)
  target_compile_options(${target} INTERFACE "-idirafter${GPUASSAY_HEADERS}")
  target_compile_definitions(${target} INTERFACE ${ARGN})
endfunction()

gpuassay_headers(fmt::fmt FMT_HEADER_ONLY)
foreach(target nlohmann_json::nlohmann_json pantor::inja FastFloat::fast_float CLI11::CLI11
               tomlplusplus::tomlplusplus)
  gpuassay_headers(${target})
endforeach()
foreach(target Threads::Threads wgpu::native ZLIB::ZLIB EXPAT::EXPAT lodepng)
  add_library(${target} INTERFACE IMPORTED GLOBAL)
endforeach()

# Code is made small, except in the layers that work out the right answers.
set(hot "$<IN_LIST:$<TARGET_PROPERTY:NAME>,gpuassay_bench$<SEMICOLON>gpuassay_check>")
add_compile_options("$<IF:${hot},-O2,-Oz>" -fwasm-exceptions -msimd128)
# This libc++ counts std::stop_token as experimental.
add_compile_definitions(_LIBCPP_ENABLE_EXPERIMENTAL)
# A link at -O2 would run wasm-opt, which is too old in this Emscripten's environment.
add_link_options(-O1 -fwasm-exceptions -Wl,--compress-relocations,--strip-debug)
