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
                             double threshold, const std::vector<std::string>& globs) {
  if (!(threshold > 0 && threshold < 1))
    throw Error(ErrorCode::invalid_argument,
                base::option("threshold") + " must be over 0 and under 1");
  base::select(before.result.rows, globs, "row of " + before.path,
               "`gpuassay report` shows them all");
  return analysis::compare(before.result, after, threshold, globs);
}

}  // namespace gpuassay::workflow
