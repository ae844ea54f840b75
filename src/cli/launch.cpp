#include "cli/launch.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <charconv>
#include <cstring>

#include "cli/selection.hpp"
#include "report/text.hpp"

namespace gpuassay::cli {
namespace {

/// MPI's variables come first, since an mpirun inside a Slurm job inherits Slurm's.
std::size_t rank_from(const std::vector<const char*>& variables, std::string_view wanted_by) {
  for (const char* variable : variables) {
    const char* const text = std::getenv(variable);
    if (text == nullptr) continue;
    std::size_t rank = 0;
    const auto [end, error] = std::from_chars(text, text + std::strlen(text), rank);
    if (error == std::errc{} && *end == '\0') return rank;
    throw Error(ErrorCode::invalid_argument,
                fmt::format("{}: {} is \"{}\", not a rank", wanted_by, variable, text));
  }
  throw Error(ErrorCode::invalid_argument,
              fmt::format("{} needs a launcher such as srun or mpirun; none of {} is set",
                          wanted_by, fmt::join(variables, ", ")));
}

bool names_the_adapter(const FileTargets::value_type& file) {
  return file.second.value_or("").find("{adapter}") != std::string::npos;
}

}  // namespace

std::size_t local_rank() {
  return rank_from({"OMPI_COMM_WORLD_LOCAL_RANK", "MPI_LOCALRANKID", "MV2_COMM_WORLD_LOCAL_RANK",
                    "SLURM_LOCALID", "LOCAL_RANK"},
                   "--adapter local-rank");
}

std::string expanded(std::string path, const std::string& adapter) {
  if (path.find("{rank}") != std::string::npos) {
    path = report::replaced(path, "{rank}",
                            std::to_string(rank_from({"OMPI_COMM_WORLD_RANK", "PMI_RANK",
                                                      "PMIX_RANK", "SLURM_PROCID", "RANK"},
                                                     "{rank} in a path")));
  }
  return report::replaced(report::replaced(path, "{adapter}", adapter), "{host}", os::host_name());
}

FileTargets expanded(FileTargets files, const std::string& adapter) {
  for (auto& [flag, path] : files) {
    if (path) path = expanded(*path, adapter);
  }
  return files;
}

std::vector<RunRequest> for_each_card(const RunRequest& request) {
  RunRequest one = request;
  one.all_adapters = false;
  const bool by_rank = request.adapter.index_or_name == by_local_rank;
  std::vector<AdapterInfo> cards;
  try {
    if (request.all_adapters || by_rank || std::ranges::any_of(request.files, names_the_adapter)) {
      cards =
          adapters_to_use(request.adapter, request.all_adapters ? Spread::each_card : Spread::one);
    }
  } catch (const Error& error) {
    if (error.code() == ErrorCode::invalid_argument) throw;
    // The run meets the same failure, and leaves a file that tells of it.
    if (by_rank) one.adapter.index_or_name.clear();
  }
  for (const auto& file : request.files) {
    if (cards.size() < 2 || !file.second || names_the_adapter(file)) continue;
    throw Error(
        ErrorCode::invalid_argument,
        fmt::format("{}: there are {} cards and a file holds one, so put {{adapter}} in its name",
                    file.first, cards.size()));
  }
  std::vector<RunRequest> all;
  for (const AdapterInfo& card : cards) {
    one.adapter.index_or_name = std::to_string(card.index);
    one.files = expanded(request.files, one.adapter.index_or_name);
    all.push_back(one);
  }
  if (cards.empty()) all.emplace_back(one).files = expanded(request.files, "none");
  return all;
}

}  // namespace gpuassay::cli
