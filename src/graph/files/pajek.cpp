// Reads Pajek's .net files, whose sections each start with a line such as "*Arcs".
#include <fmt/format.h>

#include <cmath>

#include "graph/files/builder.hpp"
#include "graph/files/fields.hpp"
#include "graph/files/read.hpp"

namespace gpuassay::graph {
namespace {

class PajekReader {
 public:
  PajekReader(Source& source, const ReadOptions& options)
      : source_(source), builder_(source, options) {
    builder_.edge_attribute("weight", AttributeType::real);
  }

  GraphFile read() {
    Fields fields(' ', false);
    for (std::string_view line; source_.take_line(line);) {
      line = trimmed(line);
      if (line.empty() || starts_as_comment(line)) continue;
      const bool is_heading = line.starts_with('*');
      // The name of a network or of a relation may hold anything.
      const Row& row = fields.split(is_heading ? line.substr(0, line.find('"')) : line);
      if (row.empty()) continue;
      if (!is_heading) {
        take_row(row);
      } else if (!begin_section(row)) {
        builder_.warn(source_.head().number,
                      fmt::format("{} and all after it are not read", cited(line)));
        break;
      }
    }
    require_whole_matrix();
    return builder_.finish(!has_arcs_, true);
  }

 private:
  using Row = std::vector<std::string_view>;

  static std::uint32_t whole_number(std::string_view text, const char* what,
                                    std::uint32_t min_value, std::uint32_t max_value) {
    const double value = parse_number(text).value_or(-1);
    if (value >= min_value && value <= max_value && value == std::floor(value))
      return static_cast<std::uint32_t>(value);
    throw Fault(fmt::format("the {} {} must be a whole number from {} to {}", what, cited(text),
                            min_value, max_value));
  }

  std::uint32_t vertex(std::string_view text) const {
    return whole_number(text, "vertex", 1, nodes_) - 1;
  }

  /// The matrix of a network with two modes has a row for each vertex of the first mode, and a
  /// column for each of the second.
  std::uint64_t matrix_columns() const { return nodes_ - first_mode_; }
  std::uint64_t matrix_cells() const {
    return (first_mode_ > 0 ? first_mode_ : nodes_) * matrix_columns();
  }

  void require_whole_matrix() const {
    if (section_ == "*matrix" && cell_ != matrix_cells())
      throw Fault(fmt::format("the matrix needs {} numbers, and has {}", matrix_cells(), cell_));
  }

  bool begin_section(const Row& row) {
    require_whole_matrix();
    section_ = lower_case(row[0]);
    cell_ = 0;
    if (nodes_ > 0) {
      has_arcs_ |= section_ == "*arcs" || section_ == "*arcslist";
      return section_ == "*arcs" || section_ == "*edges" || section_ == "*arcslist" ||
             section_ == "*edgeslist" || section_ == "*matrix";
    }
    if (section_ == "*network") return true;
    if (section_ != "*vertices" || row.size() < 2)
      throw Fault("a Pajek network starts with *Vertices and their number");
    nodes_ = whole_number(row[1], "number of vertices", 1, 1U << 30);
    if (row.size() > 2) first_mode_ = whole_number(row[2], "size of the first mode", 0, nodes_);
    builder_.number_nodes(nodes_);
    return true;
  }

  void take_row(const Row& row) {
    const bool undirected = section_.starts_with("*edges");
    if (section_ == "*vertices") {
      const std::uint32_t node = vertex(row[0]);
      if (row.size() > 1) builder_.set_named("label", node, row[1]);
      for (std::size_t i = 2; i < std::min<std::size_t>(row.size(), 5) && parse_number(row[i]); ++i)
        builder_.set_named({"xyz"[i - 2]}, node, row[i]);
    } else if (section_ == "*arcs" || section_ == "*edges") {
      if (row.size() < 2) throw Fault("an edge needs two vertices");
      const std::uint32_t source = vertex(row[0]);
      const std::size_t edge = builder_.add_edge(source, vertex(row[1]), undirected);
      // Options for drawing, such as "c Blue", may follow in place of a weight.
      if (row.size() > 2 && row[2].find_first_of("0123456789+-.") == 0)
        builder_.set_weight(edge, row[2]);
    } else if (section_ == "*matrix") {
      for (const std::string_view text : row) take_cell(text);
    } else if (section_.ends_with("list")) {
      const std::uint32_t source = vertex(row[0]);
      for (std::size_t i = 1; i < row.size(); ++i)
        builder_.add_edge(source, vertex(row[i]), undirected);
    } else {
      throw Fault("a Pajek network starts with *Vertices and their number");
    }
  }

  void take_cell(std::string_view text) {
    if (cell_ == matrix_cells())
      throw Fault(fmt::format("the matrix has more than {} numbers", cell_));
    const auto source = static_cast<std::uint32_t>(cell_ / matrix_columns());
    const auto target = static_cast<std::uint32_t>(first_mode_ + cell_++ % matrix_columns());
    if (parse_number(text) != 0.0)
      builder_.set_weight(builder_.add_edge(source, target, first_mode_ > 0), text);
  }

  Source& source_;
  GraphBuilder builder_;
  std::string section_;
  std::uint32_t nodes_ = 0;
  std::uint32_t first_mode_ = 0;
  std::uint64_t cell_ = 0;
  bool has_arcs_ = false;
};

}  // namespace

GraphFile read_pajek(Source& source, const ReadOptions& options) {
  try {
    return PajekReader(source, options).read();
  } catch (const Fault& fault) {
    source.refuse(source.head().number, fault.what());
  }
}

}  // namespace gpuassay::graph
