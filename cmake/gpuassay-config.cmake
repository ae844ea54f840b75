include("${CMAKE_CURRENT_LIST_DIR}/targets.cmake")

get_filename_component(_gpuassay_lib "${CMAKE_CURRENT_LIST_DIR}/../.." ABSOLUTE)
if(NOT TARGET gpuassay::wgpu AND EXISTS "${_gpuassay_lib}/libwgpu_native.so")
  add_library(gpuassay::wgpu SHARED IMPORTED)
  set_target_properties(gpuassay::wgpu PROPERTIES
    IMPORTED_LOCATION "${_gpuassay_lib}/libwgpu_native.so" IMPORTED_NO_SONAME ON)
endif()
# The archive's C++ runtime may be newer than that of the user's compiler.
if(EXISTS "${_gpuassay_lib}/libstdc++.so.6")
  set_property(TARGET gpuassay::gpuassay APPEND PROPERTY INTERFACE_LINK_LIBRARIES
               "${_gpuassay_lib}/libstdc++.so.6")
endif()
unset(_gpuassay_lib)
