// WGSL's extension for matrix units is experimental, and this file holds all of its syntax. A kernel
// follows it, and declares the pointer types LeftMemory, RightMemory and SumsMemory.
//
// All threads of a subgroup must make the same call. Offsets and strides count elements of the
// array that is pointed to, and must come to a multiple of 16 bytes or of a fragment's row.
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

{% for order in ["rows", "columns"] %}
{% set major = at(["row_major", "col_major"], loop.index) %}
fn left_by_{{ order }}(memory: LeftMemory, offset: u32, stride: u32) -> Left {
  return subgroupMatrixLoad<Left, {{ major }}>(memory, offset, stride);
}

fn right_by_{{ order }}(memory: RightMemory, offset: u32, stride: u32) -> Right {
  return subgroupMatrixLoad<Right, {{ major }}>(memory, offset, stride);
}

fn store_by_{{ order }}(memory: SumsMemory, offset: u32, stride: u32, sums: Sums) {
  subgroupMatrixStore<{{ major }}>(memory, offset, sums, stride);
}

{% endfor %}
fn multiply_add(left: Left, right: Right, sums: Sums) -> Sums {
  return subgroupMatrixMultiplyAccumulate(left, right, sums);
}
