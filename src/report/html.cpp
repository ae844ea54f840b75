#include "measure/result_json.hpp"
#include "report/exports.hpp"
#include "report/text.hpp"

namespace gpuassay::report {
namespace {

// NOLINTNEXTLINE(modernize-avoid-c-arrays): its length is that of the generated list.
constexpr unsigned char page[] = {
#include "page.inc"
};

}  // namespace

std::string html(std::span<const ResultFile> files) {
  const std::vector<std::string> labels = labels_of(files);
  Json all = Json::array();
  for (std::size_t i = 0; i < files.size(); ++i)
    all.emplace_back(files[i].result)["label"] = labels[i];
  // Only a "<" can end the script element that holds the results.
  const std::string data =
      replaced(all.dump(-1, ' ', false, Json::error_handler_t::replace), "<", "\\u003c");
  return replaced(std::string(std::begin(page), std::end(page)), "RESULTS_GO_HERE", data);
}

}  // namespace gpuassay::report
