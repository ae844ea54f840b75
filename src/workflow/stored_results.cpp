#include "workflow/stored_results.hpp"

#include "base/glob.hpp"
#include "base/options.hpp"
#include "base/parallel.hpp"

namespace gpuassay::workflow {

std::vector<measure::ResultFile> read_results(const base::Files& files,
                                              const std::vector<std::string>& paths) {
  std::vector<measure::ResultFile> results(paths.size());
  base::parallel_for(paths.size(), [&](std::size_t i) {
    results[i] = {paths[i], measure::read_result(files, paths[i])};
  });
  return results;
}

analysis::Comparison compare(const measure::ResultFile& before, const measure::Result& after,
                             const analysis::ComparisonOptions& options) {
  if (!(options.threshold > 0 && options.threshold < 1))
    throw Error(ErrorCode::invalid_argument,
                base::option("threshold") + " must be over 0 and under 1");
  base::select(before.result.rows, options.globs, "row of " + before.path,
               "`gpuassay report` shows them all");
  analysis::Comparison comparison = analysis::compare(before.result, after, options);
  if (options.common_only && comparison.rows.empty())
    throw Error(ErrorCode::invalid_argument, "the two results have no row in common");
  return comparison;
}

}  // namespace gpuassay::workflow
