# Fails if a source file includes a header that is reserved for another part of the project.
#
#   cmake -DROOT=src -DLAYER=gpu -P cmake/check_includes.cmake
#
# Include paths keep the layers apart (see layers.cmake), but cannot hide the system's headers.
cmake_minimum_required(VERSION 3.24)

# Only files whose path under ROOT matches `users` may include a header that matches `headers`.
function(reserve headers users reason)
  if(NOT file MATCHES "^(${users})")
    list(FILTER includes INCLUDE REGEX "[<\"](${headers})[>\"]")
    foreach(line IN LISTS includes)
      message(SEND_ERROR "${file} has ${line}, but ${reason}.")
    endforeach()
  endif()
endfunction()

file(GLOB_RECURSE files RELATIVE "${ROOT}" "${ROOT}/${LAYER}/*.[ch]pp")
foreach(file IN LISTS files)
  file(STRINGS "${ROOT}/${file}" includes REGEX "^ *# *include")
  reserve("(.*/)?(webgpu|wgpu)\\.h|gpu/wgpu/.*" "gpu/wgpu/" "only the back end knows the runtime")
  reserve("gpu/state\\.hpp" "gpu/" "that header is private to gpu/")
  reserve("(dlfcn|fcntl|poll|pthread|signal|spawn|unistd|windows|sys/.*|vulkan/.*)\\.h|csignal"
          "native/posix/" "only native/posix/ uses the operating system")
  reserve("emscripten.*" "base/web/|native/web/|bindings/" "only these folders know the toolchain")
  # base/pause only sleeps.
  reserve("thread|future" "base/(parallel|pause)|native/posix/" "only base/parallel starts threads")
  reserve("CLI/.*" "cli/" "only cli/ parses flags")
  reserve("iostream" "cli/" "only cli/ prints")
  reserve("\\.\\./.*" "$" "a header is named from src/")
endforeach()
