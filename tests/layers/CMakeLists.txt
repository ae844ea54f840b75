# The build must refuse a file that reaches into another part of the project.

# Each folder under planted/ holds one include that check_includes.cmake must reject.
foreach(layer bench cli graph)
  add_test(NAME Layers.ReservedHeaderIn_${layer}
           COMMAND "${CMAKE_COMMAND}" "-DROOT=${CMAKE_CURRENT_SOURCE_DIR}/planted" -DLAYER=${layer}
                   -P "${PROJECT_SOURCE_DIR}/cmake/check_includes.cmake")
  set_tests_properties(Layers.ReservedHeaderIn_${layer} PROPERTIES
                       PASS_REGULAR_EXPRESSION "CMake Error.*${layer}/planted.hpp has #include")
endforeach()

# With the include path of `layer`, the compiler must not find `header`.
function(gpuassay_hidden layer header)
  set(path "$<TARGET_PROPERTY:gpuassay_${layer},INCLUDE_DIRECTORIES>")
  add_test(NAME Layers.${layer}_CannotInclude_${header} COMMAND_EXPAND_LISTS
           COMMAND "${CMAKE_CXX_COMPILER}" -E -x c++ "-I$<JOIN:${path},;-I>" -include ${header} /dev/null)
  set_tests_properties(Layers.${layer}_CannotInclude_${header} PROPERTIES
                       PASS_REGULAR_EXPRESSION "${header}'?(: No such file| file not found)")
endfunction()

gpuassay_hidden(cli bench/run.hpp)
gpuassay_hidden(cli gpu/device.hpp)
gpuassay_hidden(workflow native/signals.hpp)
gpuassay_hidden(analysis report/text.hpp)
gpuassay_hidden(gpu measure/result.hpp)
