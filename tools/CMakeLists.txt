add_executable(catalogue_page catalogue_page.cpp)
target_link_libraries(catalogue_page PRIVATE gpuassay_workflow fmt::fmt nlohmann_json::nlohmann_json)
gpuassay_warnings(catalogue_page)
add_test(NAME Docs.CatalogueIsCurrent
         COMMAND sh -c "\"$0\" | diff \"$1\" -" $<TARGET_FILE:catalogue_page>
                 "${PROJECT_SOURCE_DIR}/docs/catalogue.md")

add_executable(shader_variants shader_variants.cpp)
target_link_libraries(shader_variants PRIVATE gpuassay_check gpuassay_tune fmt::fmt
                                              nlohmann_json::nlohmann_json)
gpuassay_warnings(shader_variants)
