// The computations that move, select or group elements.
#include "bindings/compute/elements.hpp"

namespace gpuassay::bindings {
namespace {

constexpr std::string_view words = array_type<std::uint32_t>;

Value fill_array(const Value& arguments) {
  detail::fill(target_of(arguments), bytes_at(arguments, "array"),
               host::attached<std::vector<std::byte>>(arguments.at("value")));
  return {};
}

Value copy_array(const Value& arguments) {
  const std::string type = type_of(arguments, "from");
  detail::copy(target_of(arguments), bytes_at(arguments, "from"), bytes_at(arguments, "to", type),
               item_size(type));
  return {};
}

/// JavaScript has no structs, so an item is `width` neighbouring elements.
template <bool Scatters>
Value move_indexed(const Value& arguments) {
  const std::string type = type_of(arguments, "values");
  std::uint32_t width = 1;
  Options(arguments).read("width", width);
  const detail::Indexed indexed{
      width * item_size(type), bytes_at(arguments, "values"), bytes_at(arguments, "indices", words),
      optional_bytes(arguments, "output", type), optional_bytes(arguments, "length")};
  if (width == 0 || indexed.item_size % 4 != 0)
    Options::refuse("width", "enough elements to make whole 4-byte words");
  if (indexed.values.size % indexed.item_size != 0 ||
      indexed.output.value_or(detail::Bytes()).size % indexed.item_size != 0)
    Options::refuse("width", "a divisor of the lengths of the values and the output");
  if (!Scatters) return bytes_reply(arguments, detail::gather(target_of(arguments), indexed), type);
  if (!indexed.output) Options::refuse("output", "given");
  detail::scatter(target_of(arguments), indexed);
  return {};
}

Criterion criterion_of(const Value& arguments) {
  if (!Options(arguments).has("criterion") || !arguments["criterion"].contains("condition"))
    return array<std::uint32_t>(arguments, "criterion");
  const Value& given = arguments["criterion"];
  Predicate predicate{Options(given).get<std::string>("condition"),
                      scalars_of(given, "parameters")};
  Options(given).read("declarations", predicate.declarations);
  return predicate;
}

Value select_from(const Value& arguments) {
  const std::string type = type_of(arguments, "input");
  const bool finds_runs = arguments.at("kind") == "unique";
  const auto [values, count] =
      detail::select(target_of(arguments),
                     {element_of(arguments, "input"),
                      finds_runs ? std::nullopt : std::optional(criterion_of(arguments)),
                      arguments.at("kind") == "partition", bytes_at(arguments, "input"),
                      optional_bytes(arguments, "output", type), optional_bytes(arguments, "count"),
                      optional_bytes(arguments, finds_runs ? "offsets" : "indices"),
                      optional_bytes(arguments, "length")});
  return {{"values", bytes_reply(arguments, values, type)},
          {"count", bytes_reply(arguments, count, words, "count")}};
}

Value fold_segments(const Value& arguments) {
  const std::string type = type_of(arguments, "values");
  detail::Segmented segmented{.type = element_of(arguments, "values"),
                              .op = operator_of(arguments),
                              .values = bytes_at(arguments, "values"),
                              .offsets = bytes_at(arguments, "offsets", words),
                              .output = optional_bytes(arguments, "output", type),
                              .length = optional_bytes(arguments, "length")};
  Options(arguments).read("result", segmented.result, {"total", "exclusive", "inclusive"});
  return bytes_reply(arguments, detail::segmented(target_of(arguments), segmented), type);
}

Value reduce_runs(const Value& arguments) {
  element_of(arguments, "keys");
  const std::string key_type = type_of(arguments, "keys");
  const std::string type = type_of(arguments, "values");
  detail::ReduceByKey reduce{
      element_of(arguments, "values"), operator_of(arguments), bytes_at(arguments, "keys"),
      bytes_at(arguments, "values"),   std::nullopt,           optional_bytes(arguments, "length")};
  if (arguments.contains("output")) {
    const Value& output = arguments["output"];
    reduce.output = {bytes_at(output, "keys", key_type), bytes_at(output, "values", type),
                     bytes_at(output, "count", words)};
  }
  const detail::RunBytes runs = detail::reduce_by_key(target_of(arguments), reduce);
  return {{"keys", bytes_reply(arguments, runs.keys, key_type)},
          {"values", bytes_reply(arguments, runs.values, type)},
          {"count", bytes_reply(arguments, runs.count, words)}};
}

Value find_best(const Value& arguments) {
  const std::string type = type_of(arguments, "input");
  detail::TopK top{.type = element_of(arguments, "input"),
                   .k = Options(arguments).get<std::uint64_t>("k"),
                   .input = bytes_at(arguments, "input"),
                   .length = optional_bytes(arguments, "length")};
  Options(arguments).read("smallest", top.smallest);
  if (arguments.contains("output"))
    top.output = {bytes_at(arguments["output"], "values", type),
                  bytes_at(arguments["output"], "indices", words)};
  const detail::RankedBytes best = detail::top_k(target_of(arguments), top);
  return {{"values", bytes_reply(arguments, best.values, type)},
          {"indices", bytes_reply(arguments, best.indices, words)}};
}

}  // namespace

Methods rearranging_methods() {
  return {{"fill", fill_array},
          {"copy", copy_array},
          {"gather", move_indexed<false>},
          {"scatter", move_indexed<true>},
          {"select", select_from},
          {"segmented", fold_segments},
          {"reduceByKey", reduce_runs},
          {"topK", find_best}};
}

}  // namespace gpuassay::bindings
