#include "report/node_csv.hpp"

#include <fmt/compile.h>
#include <fmt/format.h>

#include "base/escape.hpp"
#include "base/parallel.hpp"

namespace gpuassay::report {

std::vector<std::string> node_csv(const measure::NodeTable& table,
                                  const std::function<std::string(std::size_t)>& name_of,
                                  std::size_t max_rows) {
  constexpr std::size_t piece_rows = 1 << 15;
  const std::size_t rows = std::min(max_rows, table.order.size());
  std::vector<std::string> pieces(rows / piece_rows + 1);
  pieces.front() = table.header + "\n";
  base::parallel_for(pieces.size(), [&](std::size_t piece) {
    std::string text = std::move(pieces[piece]);
    for (std::size_t row = piece * piece_rows; row < std::min(rows, (piece + 1) * piece_rows);
         ++row) {
      const std::uint32_t node = table.order[row];
      text += base::csv_text(name_of(node));
      for (const auto& column : table.columns) {
        std::visit(
            [&](const auto& values) {
              fmt::format_to(std::back_inserter(text), FMT_COMPILE(",{}"), values[node]);
            },
            column);
      }
      text += '\n';
    }
    pieces[piece] = std::move(text);
  });
  return pieces;
}

}  // namespace gpuassay::report
