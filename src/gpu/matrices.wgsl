// WGSL's extension for matrix units is experimental, and this file holds all of its syntax. A kernel
// follows it.
//
// A load takes (pointer, offset, stride), and a store takes (pointer, offset, sums, stride). All threads
// of a subgroup must make the same call. Offsets and strides count elements of the array that is pointed
// to, and must come to a multiple of 16 bytes or of a fragment's row.
{% if fragment_input == "f16" %}
enable f16;
{% endif %}
enable subgroups;
enable chromium_experimental_subgroup_matrix;
diagnostic(off, chromium.subgroup_matrix_uniformity);

const M = {{ fragment_m }}u;
const N = {{ fragment_n }}u;
const K = {{ fragment_k }}u;

alias Sum = {{ fragment_result }};
alias Left = subgroup_matrix_left<{{ fragment_input }}, K, M>;
alias Right = subgroup_matrix_right<{{ fragment_input }}, N, K>;
alias Sums = subgroup_matrix_result<Sum, N, M>;

// Loads and stores are names for the template, and not functions. Dawn checks the bounds of an offset or
// a stride that is not a constant expression, and that check hides their values from the driver.
{% set left_by_rows = "subgroupMatrixLoad<Left, row_major>" %}
{% set left_by_columns = "subgroupMatrixLoad<Left, col_major>" %}
{% set right_by_rows = "subgroupMatrixLoad<Right, row_major>" %}
{% set right_by_columns = "subgroupMatrixLoad<Right, col_major>" %}
{% set store_by_rows = "subgroupMatrixStore<row_major>" %}
{% set store_by_columns = "subgroupMatrixStore<col_major>" %}

fn multiply_add(left: Left, right: Right, sums: Sums) -> Sums {
  return subgroupMatrixMultiplyAccumulate(left, right, sums);
}
