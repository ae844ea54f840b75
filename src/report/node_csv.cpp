#include "report/node_csv.hpp"

#include "base/escape.hpp"
#include "base/parallel.hpp"

namespace gpuassay::report {
namespace {

std::string csv_cell(const measure::NodeColumn& column, std::size_t row,
                     const std::function<std::string(std::size_t)>& name_of) {
  if (column.kind == measure::NodeColumn::Kind::node) {
    const std::uint32_t node = std::get<std::vector<std::uint32_t>>(column.values)[row];
    return node == measure::NodeColumn::missing ? "" : base::csv_text(name_of(node));
  }
  const auto* const texts = std::get_if<std::vector<std::string>>(&column.values);
  return texts != nullptr ? base::csv_text((*texts)[row]) : measure::cell_text(column, row);
}

}  // namespace

std::vector<std::string> node_csv(const measure::NodeTable& table,
                                  const std::function<std::string(std::size_t)>& name_of,
                                  std::size_t max_rows) {
  constexpr std::size_t piece_rows = 1 << 15;
  const std::size_t rows = std::min(max_rows, table.order.size());
  std::vector<std::string> pieces(rows / piece_rows + 1);
  // Every cell is followed by a comma, and a line's last comma then becomes its ending.
  std::string& header = pieces.front();
  if (table.rows_are_nodes) header = "node,";
  for (const measure::NodeColumn& column : table.columns)
    header += base::csv_text(column.name) + ',';
  header.back() = '\n';
  base::parallel_for(pieces.size(), [&](std::size_t piece) {
    std::string text = std::move(pieces[piece]);
    for (std::size_t at = piece * piece_rows; at < std::min(rows, (piece + 1) * piece_rows); ++at) {
      const std::uint32_t row = table.order[at];
      if (table.rows_are_nodes) text.append(base::csv_text(name_of(row))).push_back(',');
      for (const measure::NodeColumn& column : table.columns)
        text.append(csv_cell(column, row, name_of)).push_back(',');
      text.back() = '\n';
    }
    pieces[piece] = std::move(text);
  });
  return pieces;
}

}  // namespace gpuassay::report
