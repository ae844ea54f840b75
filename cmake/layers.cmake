function(gpuassay_warnings target)
  if(MSVC)
    target_compile_options(${target} PRIVATE /W4)
  else()
    # Options are structs with defaults, so an initializer that leaves fields out is intended.
    target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wshadow -Wconversion
                                             -Wno-sign-conversion -Wno-missing-field-initializers)
    # GCC gives this one falsely for copies of std::variant. Clang's -Wall covers it under clang-tidy.
    target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
  endif()
  set_target_properties(${target} PROPERTIES COMPILE_WARNING_AS_ERROR
                                             ${GPUASSAY_WARNINGS_AS_ERRORS})
endfunction()

# Makes the target gpuassay_<name> from everything under src/<name>.
#
# A layer's include path holds a link to its own folder and to no other, so that including a header
# of a layer that it does not use fails to compile. The layers above it can also include what it
# USES, but not what it HIDES. Each file.wgsl becomes "<name>/file.wgsl.hpp".
#
# A subfolder called web/ is built only for WebAssembly. The subfolders wgpu/, posix/, zlib/,
# expat/ and lodepng/ are built only natively.
function(gpuassay_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 layer "" "" "USES;HIDES;LIBRARIES")
  set(target gpuassay_${name})
  set(folder "${PROJECT_SOURCE_DIR}/src/${name}")
  set(view "${PROJECT_BINARY_DIR}/layers/${name}")
  set(generated "${PROJECT_BINARY_DIR}/shaders/${name}")
  file(MAKE_DIRECTORY "${view}" "${generated}")
  file(CREATE_LINK "${folder}" "${view}/${name}" SYMBOLIC)

  file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${folder}/*.cpp")
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  if(EMSCRIPTEN)
    list(FILTER sources EXCLUDE REGEX "/(wgpu|posix|zlib|expat|lodepng)/[^/]*$")
  else()
    list(FILTER sources EXCLUDE REGEX "/web/[^/]*$")
  endif()
  add_library(${target} STATIC ${sources})

  file(GLOB_RECURSE shaders CONFIGURE_DEPENDS RELATIVE "${folder}" "${folder}/*.wgsl")
  foreach(shader IN LISTS shaders)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${folder}/${shader}")
    get_filename_component(stem "${shader}" NAME_WE)
    file(READ "${folder}/${shader}" text)
    configure_file("${PROJECT_SOURCE_DIR}/cmake/shader.hpp.in"
                   "${generated}/${name}/${shader}.hpp" @ONLY)
  endforeach()

  file(GLOB_RECURSE headers CONFIGURE_DEPENDS "${folder}/*.hpp")
  set(checker "${PROJECT_SOURCE_DIR}/cmake/check_includes.cmake")
  add_custom_command(OUTPUT ${name}.includes-checked DEPENDS ${sources} ${headers} "${checker}"
    COMMAND "${CMAKE_COMMAND}" "-DROOT=${PROJECT_SOURCE_DIR}/src" -DLAYER=${name} -P "${checker}"
    COMMAND "${CMAKE_COMMAND}" -E touch ${name}.includes-checked
    COMMENT "Checking the includes of ${name}/" VERBATIM)
  target_sources(${target} PRIVATE ${name}.includes-checked)

  list(TRANSFORM layer_USES PREPEND gpuassay_)
  list(TRANSFORM layer_HIDES PREPEND gpuassay_)
  target_include_directories(${target} PUBLIC "${PROJECT_SOURCE_DIR}/include" "${view}"
                                              "${generated}")
  target_compile_features(${target} PUBLIC cxx_std_20)
  target_link_libraries(${target} PUBLIC ${layer_USES}
                                  PRIVATE ${layer_HIDES} fmt::fmt ${layer_LIBRARIES})
  if(NOT EMSCRIPTEN)
    set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  endif()
  gpuassay_warnings(${target})
endfunction()
