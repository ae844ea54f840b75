# What is installed, and the archive that CPack makes of it.
include(CMakePackageConfigHelpers)

# The layers as shared libraries, so that a user's project needs none of our dependencies.
function(gpuassay_shared target exported file)
  add_library(${target} SHARED)
  foreach(layer IN LISTS ARGN)
    target_sources(${target} PRIVATE $<TARGET_OBJECTS:gpuassay_${layer}>)
    get_target_property(libraries gpuassay_${layer} LINK_LIBRARIES)
    list(FILTER libraries EXCLUDE REGEX "gpuassay_")
    target_link_libraries(${target} PRIVATE ${libraries})
  endforeach()
  target_include_directories(${target} INTERFACE $<INSTALL_INTERFACE:include>)
  target_compile_features(${target} INTERFACE cxx_std_20)
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${exported} OUTPUT_NAME ${file}
    SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR} INSTALL_RPATH "$ORIGIN")
endfunction()

# A pkg-config file, which finds the installation from its own place.
function(gpuassay_pkg_config name description libraries)
  if(GPUASSAY_BUNDLED_ENVIRONMENT)
    # The archive's C++ runtime may be newer than that of the user's compiler.
    string(APPEND libraries " -l:libstdc++.so.6")
  endif()
  configure_file(cmake/gpuassay.pc.in ${name}.pc @ONLY)
  install(FILES "${PROJECT_BINARY_DIR}/${name}.pc" DESTINATION lib/pkgconfig)
endfunction()

gpuassay_pkg_config(gpuassay "GPU primitives and graph algorithms on WebGPU" "-lgpuassay")
gpuassay_shared(installed_library gpuassay gpuassay base reflect gpu primitives graph)
set(libraries installed_library)
if(GPUASSAY_BUILD_COMMAND)
  gpuassay_shared(installed_benchmark benchmark gpuassay-benchmark
                  measure analysis bench check tune workflow report native cli)
  target_link_libraries(installed_benchmark PUBLIC installed_library)
  list(APPEND libraries installed_benchmark)

  set_target_properties(gpuassay_command PROPERTIES INSTALL_RPATH "$ORIGIN/../lib")
  install(TARGETS gpuassay_command DESTINATION bin)
  add_custom_command(OUTPUT completion.bash completion.fish DEPENDS gpuassay_command
    COMMAND gpuassay_command completion bash > completion.bash
    COMMAND gpuassay_command completion fish > completion.fish)
  add_custom_target(gpuassay_installed ALL DEPENDS completion.bash completion.fish ${libraries})
  install(FILES "${PROJECT_BINARY_DIR}/completion.bash"
          DESTINATION share/bash-completion/completions RENAME gpuassay)
  install(FILES "${PROJECT_BINARY_DIR}/completion.fish"
          DESTINATION share/fish/vendor_completions.d RENAME gpuassay.fish)
  gpuassay_pkg_config(gpuassay-benchmark "Measuring and checking a GPU" "-lgpuassay-benchmark -lgpuassay")
endif()

install(TARGETS ${libraries} EXPORT targets LIBRARY DESTINATION lib)
install(DIRECTORY include/gpuassay DESTINATION include)
install(FILES LICENSE README.md DESTINATION share/doc/gpuassay)
install(DIRECTORY docs examples results DESTINATION share/doc/gpuassay PATTERN CMakeLists.txt EXCLUDE)
install(EXPORT targets NAMESPACE gpuassay:: DESTINATION lib/cmake/gpuassay)
write_basic_package_version_file(gpuassay-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES cmake/gpuassay-config.cmake "${PROJECT_BINARY_DIR}/gpuassay-config-version.cmake"
        DESTINATION lib/cmake/gpuassay)

if(GPUASSAY_BUNDLED_ENVIRONMENT)
  install(FILES "${WGPU_INCLUDE_DIR}/webgpu.h" "${WGPU_INCLUDE_DIR}/wgpu.h" DESTINATION include)
  configure_file(cmake/bundle.cmake.in bundle.cmake @ONLY)
  install(SCRIPT "${PROJECT_BINARY_DIR}/bundle.cmake")
endif()

string(TOLOWER "gpuassay-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR}"
       CPACK_PACKAGE_FILE_NAME)
set(CPACK_GENERATOR TGZ)
set(CPACK_STRIP_FILES ON)
include(CPack)
