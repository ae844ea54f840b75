#include "cli/file_names.hpp"

#include <fmt/format.h>

#include <filesystem>

#include "cli/terminal_front.hpp"
#include "native/launcher.hpp"
#include "workflow/adapters.hpp"

namespace gpuassay::cli {
namespace {

bool names_the_adapter(const FileTargets::value_type& file) {
  return file.second.value_or("").find("{adapter}") != std::string::npos;
}

}  // namespace

FileTargets expanded(FileTargets files, const std::string& adapter) {
  for (auto& [flag, path] : files) {
    if (!path) continue;
    const std::string filled = native::expand_path(*path, adapter);
    // No node of a cluster can count on another to make the folder. Output reports a failure.
    std::error_code failure;
    if (filled != path) create_directories(std::filesystem::path(filled).parent_path(), failure);
    path = filled;
  }
  return files;
}

std::vector<MeasureArguments> for_each_card(const MeasureArguments& arguments, bool all_adapters) {
  using workflow::AdapterScope;
  MeasureArguments one = arguments;
  AdapterChoice& choice = one.options.adapter;
  const bool by_rank = choice.index_or_name == workflow::by_local_rank;
  std::vector<AdapterInfo> cards;
  try {
    if (all_adapters || by_rank || std::ranges::any_of(arguments.files, names_the_adapter)) {
      cards = workflow::choose_adapters(
          choice, all_adapters ? AdapterScope::each_card : AdapterScope::one, silent_front());
    }
  } catch (const Error& error) {
    if (error.code() == ErrorCode::invalid_argument) throw;
    // Other errors are left to the run, which meets the same failure and records it in its file.
    if (by_rank) choice.index_or_name.clear();
  }
  for (const auto& file : arguments.files) {
    if (cards.size() < 2 || !file.second || names_the_adapter(file)) continue;
    throw Error(ErrorCode::invalid_argument,
                fmt::format("{}: there are {} cards and a file holds only one, so put {{adapter}} "
                            "in the file's name",
                            file.first, cards.size()));
  }
  std::vector<MeasureArguments> all;
  for (const AdapterInfo& card : cards) {
    choice.index_or_name = std::to_string(card.index);
    one.files = expanded(arguments.files, choice.index_or_name);
    all.push_back(one);
  }
  if (cards.empty()) all.emplace_back(one).files = expanded(arguments.files, "none");
  return all;
}

}  // namespace gpuassay::cli
