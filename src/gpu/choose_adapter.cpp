#include "gpu/choose_adapter.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <charconv>

#include "gpu/backend.hpp"
#include "gpuassay/error.hpp"

namespace gpuassay::gpu {
namespace {

using Candidates = std::vector<const AdapterInfo*>;

std::string label(const AdapterInfo& adapter) {
  return fmt::format("{}: {} [{}]", adapter.index, adapter.name, name(adapter.backend));
}

std::string listing(const Candidates& adapters) {
  std::string lines;
  for (const AdapterInfo* adapter : adapters) lines += "\n  " + label(*adapter);
  return lines;
}

bool contains_in_any_case(std::string_view text, std::string_view part) {
  const auto lower = [](unsigned char letter) { return std::tolower(letter); };
  return !std::ranges::search(text, part, {}, lower, lower).empty();
}

const AdapterInfo& named(const Candidates& adapters, std::size_t adapter_count,
                         const std::string& query) {
  // A number past the last index, such as 4090, is a part of a name.
  std::size_t index = 0;
  const char* const end = query.data() + query.size();
  const auto parsed = std::from_chars(query.data(), end, index);
  const bool is_index =
      parsed.ec == std::errc{} && parsed.ptr == end && (index < adapter_count || query.size() < 3);

  Candidates matches = adapters;
  std::erase_if(matches, [&](const AdapterInfo* adapter) {
    return is_index ? adapter->index != index : !contains_in_any_case(adapter->name, query);
  });
  if (matches.empty()) {
    throw Error(
        ErrorCode::invalid_argument,
        fmt::format("no adapter matches \"{}\"; the choices are{}", query, listing(adapters)));
  }
  if (matches.size() > 1) {
    throw Error(ErrorCode::invalid_argument,
                fmt::format("\"{}\" matches several adapters; give an index or a back end{}", query,
                            listing(matches)));
  }
  return *matches.front();
}

const AdapterInfo& best(const Candidates& adapters) {
  return **std::ranges::min_element(adapters, {}, [](const AdapterInfo* adapter) {
    return std::pair(!adapter->runs_compute(), adapter->type);
  });
}

}  // namespace

const AdapterInfo& choose_adapter(std::span<const AdapterInfo> adapters,
                                  const AdapterChoice& choice) {
  if (adapters.empty())
    throw Error(ErrorCode::no_adapter, "no adapter found; " + backend::runtime().advice);
  Candidates all;
  for (const AdapterInfo& adapter : adapters) all.push_back(&adapter);
  Candidates candidates = all;
  if (const auto backend = choice.backend) {
    std::erase_if(candidates, [&](const auto* adapter) { return adapter->backend != *backend; });
    if (candidates.empty()) {
      throw Error(ErrorCode::no_adapter, fmt::format("no adapter has the {} back end; there are{}",
                                                     name(*backend), listing(all)));
    }
  }

  const AdapterInfo& chosen = choice.index_or_name.empty()
                                  ? best(candidates)
                                  : named(candidates, adapters.size(), choice.index_or_name);
  if (!chosen.runs_compute()) {
    throw Error(ErrorCode::unsupported,
                fmt::format("adapter {} cannot run compute shaders (driver: {}); choose another "
                            "adapter or back end",
                            label(chosen), chosen.driver));
  }
  if (choice.require_gpu && chosen.is_software()) {
    throw Error(ErrorCode::no_adapter,
                fmt::format("a GPU is required, and adapter {} is software", label(chosen)));
  }
  return chosen;
}

}  // namespace gpuassay::gpu
