// The caller's own WGSL: Kernel and RawKernel.
#include "bindings/compute/elements.hpp"

namespace gpuassay::bindings {
namespace {

Constant constant_of(const std::string& name, const Value& value) {
  if (value.is_boolean()) return value.get<bool>();
  if (value.is_number_integer()) return value.get<std::int64_t>();
  if (!value.is_number()) Options::refuse(name.c_str(), "a finite number, true or false");
  return value.get<double>();
}

KernelOptions kernel_of(const Value& object) {
  const Options given(object);
  KernelOptions options{.shape = given.get<std::vector<std::size_t>>("shape"),
                        .body = given.get<std::string>("body"),
                        .parameters = scalars_of(object, "parameters"),
                        .length = optional_array<std::uint32_t>(object, "length")};
  given.read("inputs", options.inputs).read("declarations", options.declarations);
  const Value constants = object.value("constants", Value::object());
  for (const auto& constant : constants.items())
    options.constants.emplace(constant.key(), constant_of(constant.key(), constant.value()));
  return options;
}

Value run_cells(const Value& arguments) {
  std::vector<detail::KernelInput> inputs;
  for (const Value& one : arguments.at("inputs")) {
    const Value named{{"each input", one}};
    inputs.push_back({element_of(named, "each input"), bytes_at(named, "each input")});
  }
  const std::string type = arguments.at("type");
  const KernelOptions options =
      detail::with_parameters(kernel_of(arguments.at("kernel")), scalars_of(arguments, "changes"));
  return bytes_reply(arguments,
                     detail::run_kernel(target_of(arguments), options, element_called("type", type),
                                        inputs, optional_bytes(arguments, "output", type)),
                     type);
}

RawKernel raw_kernel_of(const Value& object) {
  RawKernelOptions options{Options(object).get<std::string>("source")};
  Options(object).read("entry", options.entry);
  const Value overrides = object.value("overrides", Value::object());
  for (const auto& one : overrides.items())
    options.overrides[one.key()] = Options(overrides).get<double>(one.key().c_str());
  return RawKernel(options);
}

Value run_raw(const Value& arguments) {
  Bindings bindings;
  const Value& given = arguments.at("bindings");
  for (const auto& one : given.items()) {
    bindings.emplace(one.key(),
                     one.value().contains("attachment")
                         ? Binding(host::attached<std::vector<std::byte>>(one.value()))
                         : Binding(Buffer<std::byte>(bytes_at(given, one.key().c_str()))));
  }
  const RawKernel kernel = raw_kernel_of(arguments.at("kernel"));
  if (arguments.contains("indirect")) {
    IndirectWorkgroups workgroups{array<std::uint32_t>(arguments["indirect"], "counts")};
    Options(arguments["indirect"]).read("perWorkgroup", workgroups.per_workgroup);
    kernel.dispatch_indirect(target_of(arguments), bindings, workgroups);
    return {};
  }
  auto sides = Options(arguments).get<std::vector<std::uint32_t>>("workgroups");
  if (sides.empty() || sides.size() > 3) Options::refuse("workgroups", "one to three numbers");
  sides.resize(3, 1);
  kernel.dispatch(target_of(arguments), bindings, {sides[0], sides[1], sides[2]});
  return {};
}

}  // namespace

Methods kernel_methods() { return {{"kernel", run_cells}, {"rawKernel", run_raw}}; }

}  // namespace gpuassay::bindings
