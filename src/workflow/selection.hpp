// Choosing from the catalogue. A glob that matches nothing throws invalid_argument.
#pragma once

#include <string>
#include <vector>

#include "bench/families.hpp"

namespace gpuassay::workflow {

/// The benchmarks of `run` that match the globs, or all of them if there is no glob. A matrix adds
/// spmv-file, which runs alone if there is no glob.
std::vector<bench::Definition> select_benchmarks(const std::vector<std::string>& globs,
                                                 const std::optional<bench::NamedMatrix>& matrix);

/// The benchmarks that `list` shows for the globs: those of both `run` and `sweep`, with only the
/// first point of each curve.
std::vector<bench::Definition> listed_benchmarks(const std::vector<std::string>& globs);
/// The one listed benchmark that `id` matches.
bench::Definition the_benchmark(const std::string& id);

/// Appends the ceilings of `benchmarks` that are not among them, as auxiliary rows of `batch`.
void append_ceilings(std::vector<bench::Definition>& benchmarks, std::size_t batch);

}  // namespace gpuassay::workflow
