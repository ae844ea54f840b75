// Scan, reduce, histogram, sort, and the arithmetic on vectors and sparse matrices.
#include "bindings/compute/elements.hpp"

namespace gpuassay::bindings {
namespace {

using detail::ElementType;

template <bool Inclusive>
Value scan_array(const Value& arguments) {
  const std::string type = type_of(arguments, "input");
  const detail::Scan scan{element_of(arguments, "input"),
                          Inclusive,
                          operator_of(arguments),
                          bytes_at(arguments, "input"),
                          optional_bytes(arguments, "output", type),
                          optional_bytes(arguments, "total", type),
                          optional_bytes(arguments, "length")};
  return bytes_reply(arguments, detail::scan(target_of(arguments), scan), type);
}

Value reduce_array(const Value& arguments) {
  const std::string type = type_of(arguments, "input");
  const detail::Reduce reduce{
      element_of(arguments, "input"), operator_of(arguments), bytes_at(arguments, "input"),
      optional_bytes(arguments, "output", type), optional_bytes(arguments, "length")};
  return bytes_reply(arguments, detail::reduce(target_of(arguments), reduce), type);
}

template <class T>
Value count_as(const Value& arguments) {
  HistogramOptions<T> options{.output = optional_array<std::uint32_t>(arguments, "output"),
                              .length = optional_array<std::uint32_t>(arguments, "length")};
  Options(arguments)
      .read("bins", options.bins)
      .read("lower", options.lower)
      .read("width", options.width);
  return output_reply(arguments,
                      histogram(target_of(arguments), array<T>(arguments, "input"), options));
}

Value count_array(const Value& arguments) {
  const ElementType type = element_of(arguments, "input");
  if (type == ElementType::f32) return count_as<float>(arguments);
  return type == ElementType::i32 ? count_as<std::int32_t>(arguments)
                                  : count_as<std::uint32_t>(arguments);
}

template <bool ByKey>
Value sort_array(const Value& arguments) {
  const std::string type = type_of(arguments, "keys");
  detail::Sort sort{.options = {.length = optional_array<std::uint32_t>(arguments, "length")},
                    .keys = bytes_at(arguments, "keys"),
                    .wide = item_size(type) == 8};
  if (sort.wide) {
    const ElementType integer = type == "BigInt64Array" ? ElementType::i32 : ElementType::u32;
    sort.type = type == "Float64Array" ? ElementType::f32 : integer;
    sort.options.end_bit = 64;
  } else {
    sort.type = element_of(arguments, "keys");
  }
  Options(arguments)
      .read("descending", sort.options.descending)
      .read("beginBit", sort.options.begin_bit)
      .read("endBit", sort.options.end_bit);
  if (ByKey) {
    element_of(arguments, "values");
    sort.values = bytes_at(arguments, "values");
  }
  detail::sort(target_of(arguments), sort);
  return {};
}

Value dot_product(const Value& arguments) {
  return output_reply(arguments, dot(target_of(arguments), array<float>(arguments, "x"),
                                     array<float>(arguments, "y"),
                                     {optional_array<float>(arguments, "output"),
                                      optional_array<std::uint32_t>(arguments, "length")}));
}

Value add_multiple(const Value& arguments) {
  axpy(target_of(arguments), Options(arguments).get<float>("alpha"), array<float>(arguments, "x"),
       array<float>(arguments, "y"),
       {optional_array<float>(arguments, "factor"),
        optional_array<std::uint32_t>(arguments, "length")});
  return {};
}

Value new_sparse_matrix(const Value& arguments) {
  const SparseMatrix matrix(context(), {Options(arguments).get<std::uint32_t>("columns"),
                                        array<std::uint32_t>(arguments, "rowOffsets"),
                                        array<std::uint32_t>(arguments, "columnIndices"),
                                        optional_array<float>(arguments, "weights")});
  return {{"id", keep(matrix)},
          {"rows", matrix.rows()},
          {"columns", matrix.columns()},
          {"entries", matrix.entries()}};
}

Value multiply_sparse(const Value& arguments) {
  SpmvOptions options{.output = optional_array<float>(arguments, "output"),
                      .personalization = optional_array<float>(arguments, "personalization"),
                      .dangling = optional_array<float>(arguments, "dangling")};
  Options(arguments)
      .read("alpha", options.alpha)
      .read("beta", options.beta)
      .read("uniform", options.uniform)
      .read("method", options.method, {"tiered", "threadPerRow"});
  return output_reply(arguments,
                      spmv(target_of(arguments), object<SparseMatrix>(arguments, "matrix"),
                           array<float>(arguments, "x"), options));
}

Value update_by_sparse(const Value& arguments) {
  CsrmvOptions options;
  Options(arguments).read("alpha", options.alpha).read("beta", options.beta);
  csrmv(target_of(arguments), object<SparseMatrix>(arguments, "matrix"),
        array<float>(arguments, "x"), array<float>(arguments, "y"), options);
  return {};
}

}  // namespace

Methods primitive_methods() {
  return {{"exclusiveScan", scan_array<false>},
          {"inclusiveScan", scan_array<true>},
          {"reduce", reduce_array},
          {"histogram", count_array},
          {"sort", sort_array<false>},
          {"sortByKey", sort_array<true>},
          {"dot", dot_product},
          {"axpy", add_multiple},
          {"sparseMatrix", new_sparse_matrix},
          {"spmv", multiply_sparse},
          {"csrmv", update_by_sparse}};
}

}  // namespace gpuassay::bindings
