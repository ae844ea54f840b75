# Builds an example, and tests that it prints `expected`.
function(gpuassay_example name expected)
  add_executable(example_${name} ${name}.cpp)
  target_link_libraries(example_${name} PRIVATE gpuassay::gpuassay)
  gpuassay_warnings(example_${name})
  add_test(NAME Example.${name} COMMAND example_${name})
  set_tests_properties(Example.${name} PROPERTIES PASS_REGULAR_EXPRESSION "${expected}")
endfunction()

gpuassay_example(scan "0 3 4 8 9")
