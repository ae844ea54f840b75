// What Slurm, MPI or another launcher tells each of the processes that it starts.
#pragma once

#include <cstddef>
#include <string>

namespace gpuassay::native {

/// This process's index among the processes that the launcher started on this host. Throws
/// invalid_argument if no launcher has set it.
std::size_t local_rank();

/// `path` with {host}, {adapter} and {rank} filled in.
std::string expand_path(std::string path, const std::string& adapter);

}  // namespace gpuassay::native
