// What Slurm, MPI or another launcher tells each of the processes that it starts.
#pragma once

#include <cstddef>
#include <string>

namespace gpuassay::native {

/// This process's place among those on its host. Throws invalid_argument if no launcher has set it.
std::size_t local_rank();

/// `path` with {host}, {adapter} and {rank} filled in.
std::string expand_path(std::string path, const std::string& adapter);

}  // namespace gpuassay::native
