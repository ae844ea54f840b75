#include "native/launcher.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <cstring>

#include "base/text.hpp"
#include "gpuassay/error.hpp"
#include "native/machine.hpp"

namespace gpuassay::native {
namespace {

using Variables = std::vector<const char*>;

bool is_set(const char* variable) { return std::getenv(variable) != nullptr; }

Variables mpi_local_ranks() {
  return {"OMPI_COMM_WORLD_LOCAL_RANK", "MPI_LOCALRANKID", "MV2_COMM_WORLD_LOCAL_RANK"};
}

/// Launchers nest, and a process inherits the variables of them all, so the innermost must come
/// first. Slurm is always the outermost. torchrun and its like set LOCAL_RANK, and torchrun itself
/// may be started by mpirun.
Variables innermost_first(Variables mpi, const char* slurm, const char* torch) {
  const bool torch_is_innermost =
      is_set("LOCAL_RANK") &&
      (is_set("TORCHELASTIC_RUN_ID") || std::ranges::none_of(mpi_local_ranks(), is_set));
  mpi.push_back(slurm);
  mpi.insert(torch_is_innermost ? mpi.begin() : mpi.end(), torch);
  return mpi;
}

std::size_t rank_from(const Variables& variables, std::string_view needed_by) {
  for (const char* variable : variables) {
    const char* const text = std::getenv(variable);
    if (text == nullptr) continue;
    std::size_t rank = 0;
    const auto [end, error] = std::from_chars(text, text + std::strlen(text), rank);
    if (error == std::errc{} && *end == '\0') return rank;
    throw Error(ErrorCode::invalid_argument,
                fmt::format("{}: {} is \"{}\", not a rank", needed_by, variable, text));
  }
  throw Error(ErrorCode::invalid_argument,
              fmt::format("{} needs a launcher such as srun or mpirun; none of {} is set",
                          needed_by, fmt::join(variables, ", ")));
}

}  // namespace

std::size_t local_rank() {
  return rank_from(innermost_first(mpi_local_ranks(), "SLURM_LOCALID", "LOCAL_RANK"),
                   "--adapter local-rank");
}

std::string expand_path(std::string path, const std::string& adapter) {
  if (path.find("{rank}") != std::string::npos) {
    const Variables ranks =
        innermost_first({"OMPI_COMM_WORLD_RANK", "PMI_RANK", "PMIX_RANK"}, "SLURM_PROCID", "RANK");
    path = base::replaced(path, "{rank}", std::to_string(rank_from(ranks, "{rank} in a path")));
  }
  return base::replaced(base::replaced(path, "{adapter}", adapter), "{host}", host_name());
}

}  // namespace gpuassay::native
