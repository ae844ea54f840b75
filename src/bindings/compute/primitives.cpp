// Scan, reduce, histogram, sort, the sparse product and the one-call kernel.
#include "bindings/compute/objects.hpp"

namespace gpuassay::bindings {
namespace {

/// Calls `use` with a value of the element type whose typed array is called `type`.
template <class Use>
auto with_element(const char* key, const std::string& type, const Use& use) {
  if (type == array_type<float>) return use(float{});
  if (type == array_type<std::int32_t>) return use(std::int32_t{});
  if (type != array_type<std::uint32_t>)
    Options::refuse(key, "of Uint32Array, Int32Array or Float32Array");
  return use(std::uint32_t{});
}

/// Calls `use` with the device array `key`, as a Buffer of its own element type.
template <class Use>
Value with_array(const Value& arguments, const char* key, const Use& use) {
  return with_element(key, type_of(arguments, key),
                      [&]<class T>(T) -> Value { return use(array<T>(arguments, key)); });
}

Operator operator_of(const Value& arguments) {
  if (arguments.contains("op") && arguments["op"].is_object()) {
    const Options op(arguments["op"]);
    CustomOperator custom{op.get<std::string>("combine"), op.get<std::string>("identity")};
    op.read("declarations", custom.declarations);
    return custom;
  }
  Builtin builtin = Builtin::add;
  Options(arguments).read("op", builtin, {"add", "min", "max"});
  return builtin;
}

template <bool Inclusive>
Value scan_array(const Value& arguments) {
  return with_array(arguments, "input", [&]<class T>(const Buffer<T>& input) {
    const ScanOptions<T> options{operator_of(arguments), optional_array<T>(arguments, "output"),
                                 optional_array<T>(arguments, "total")};
    const auto scan = Inclusive ? inclusive_scan<T> : exclusive_scan<T>;
    return output_reply(arguments, scan(target_of(arguments), input, options));
  });
}

Value reduce_array(const Value& arguments) {
  return with_array(arguments, "input", [&]<class T>(const Buffer<T>& input) {
    return output_reply(arguments,
                        reduce(target_of(arguments), input,
                               {operator_of(arguments), optional_array<T>(arguments, "output")}));
  });
}

Value count_array(const Value& arguments) {
  return with_array(arguments, "input", [&]<class T>(const Buffer<T>& input) {
    HistogramOptions<T> options{.output = optional_array<std::uint32_t>(arguments, "output")};
    Options(arguments)
        .read("bins", options.bins)
        .read("lower", options.lower)
        .read("width", options.width);
    return output_reply(arguments, histogram(target_of(arguments), input, options));
  });
}

template <bool ByKey>
Value sort_array(const Value& arguments) {
  SortOptions options;
  Options(arguments)
      .read("descending", options.descending)
      .read("beginBit", options.begin_bit)
      .read("endBit", options.end_bit);
  return with_array(arguments, "keys", [&](const auto& keys) {
    if (!ByKey) {
      sort(target_of(arguments), keys, options);
      return Value();
    }
    return with_array(arguments, "values", [&](const auto& values) {
      sort_by_key(target_of(arguments), keys, values, options);
      return Value();
    });
  });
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

Constant constant_of(const std::string& name, const Value& value) {
  if (value.is_boolean()) return value.get<bool>();
  if (value.is_number_integer()) return value.get<std::int64_t>();
  if (!value.is_number()) Options::refuse(name.c_str(), "a finite number, true or false");
  return value.get<double>();
}

KernelOptions kernel_of(const Value& object) {
  const Options given(object);
  KernelOptions options{.shape = given.get<std::vector<std::size_t>>("shape"),
                        .body = given.get<std::string>("body")};
  given.read("inputs", options.inputs).read("declarations", options.declarations);
  const Value constants = object.value("constants", Value::object());
  for (const auto& constant : constants.items())
    options.constants.emplace(constant.key(), constant_of(constant.key(), constant.value()));
  return options;
}

Value run_cells(const Value& arguments) {
  std::vector<detail::KernelInput> inputs;
  for (const Value& one : arguments.at("inputs")) {
    with_array({{"each input", one}}, "each input", [&]<class T>(const Buffer<T>& input) {
      inputs.push_back({detail::element_type<T>, input.bytes()});
      return Value();
    });
  }
  return with_element("type", arguments.at("type"), [&]<class T>(T) {
    return output_reply(arguments, Buffer<T>(detail::run_kernel(
                                       target_of(arguments), kernel_of(arguments.at("kernel")),
                                       detail::element_type<T>, inputs,
                                       detail::bytes_of(optional_array<T>(arguments, "output")))));
  });
}

}  // namespace

Methods primitive_methods() {
  return {{"exclusiveScan", scan_array<false>},
          {"inclusiveScan", scan_array<true>},
          {"reduce", reduce_array},
          {"histogram", count_array},
          {"sort", sort_array<false>},
          {"sortByKey", sort_array<true>},
          {"sparseMatrix", new_sparse_matrix},
          {"spmv", multiply_sparse},
          {"kernel", run_cells}};
}

}  // namespace gpuassay::bindings
