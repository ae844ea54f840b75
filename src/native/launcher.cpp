#include "native/launcher.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <charconv>
#include <cstdlib>
#include <cstring>

#include "base/text.hpp"
#include "gpuassay/error.hpp"
#include "native/machine.hpp"

namespace gpuassay::native {
namespace {

/// MPI's variables come first, since an mpirun inside a Slurm job inherits Slurm's.
std::size_t rank_from(const std::vector<const char*>& variables, std::string_view needed_by) {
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
  return rank_from({"OMPI_COMM_WORLD_LOCAL_RANK", "MPI_LOCALRANKID", "MV2_COMM_WORLD_LOCAL_RANK",
                    "SLURM_LOCALID", "LOCAL_RANK"},
                   "--adapter local-rank");
}

std::string expand_path(std::string path, const std::string& adapter) {
  if (path.find("{rank}") != std::string::npos) {
    path = base::replaced(path, "{rank}",
                          std::to_string(rank_from({"OMPI_COMM_WORLD_RANK", "PMI_RANK", "PMIX_RANK",
                                                    "SLURM_PROCID", "RANK"},
                                                   "{rank} in a path")));
  }
  return base::replaced(base::replaced(path, "{adapter}", adapter), "{host}", host_name());
}

}  // namespace gpuassay::native
