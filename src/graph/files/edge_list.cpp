#include <fmt/format.h>

#include "graph/files/dialect.hpp"
#include "graph/files/name_table.hpp"
#include "graph/files/read.hpp"

namespace gpuassay::graph {

GraphFile read_edge_list(Source& source, const ReadOptions& options) {
  const Schema schema{.names = {{"source", "src", "from", "node1"},
                                {"target", "dst", "to", "node2", "dest", "destination"},
                                {"weight"}},
                      .nodes = 2,
                      .required = 2,
                      .takes_options = true};
  GraphFile file;
  const Dialect dialect = find_dialect(source, schema, options, file.warnings);
  const bool weighted = dialect.columns.size() > 2;
  const bool by_blanks = dialect.delimiter == ' ' && !options.delimiter;
  NameTable table;
  auto blocks =
      source.parse_all<EdgeBlock>([&](EdgeBlock& block, Lines& lines, std::uint64_t index) {
        block.reserve_for(lines, weighted);
        block.decimals = Decimals(options.decimal_mark);
        std::uint64_t position = index << 32;
        const auto node = [&](std::string_view name) {
          if (name.empty()) throw Fault("a node's name is empty; see " + option("columns"));
          if (by_blanks && (name.back() == ',' || name.back() == ';'))
            throw Fault(fmt::format("{} ends in a delimiter that other lines do not use; see {}",
                                    cited(name), option("delimiter")));
          return table.token(name, position++);
        };
        Fields fields(dialect.delimiter);
        for (std::string_view line; lines.next(line);) {
          const std::vector<std::string_view>& row = fields.split(line);
          if (row.empty()) continue;
          dialect.require_width(row.size(), schema);
          block.edges.sources.push_back(node(row[dialect.columns[0]]));
          block.edges.targets.push_back(node(row[dialect.columns[1]]));
          if (!weighted) continue;
          const std::string_view text = row[dialect.columns[2]];
          const std::optional<double> weight = block.decimals.parse(text, lines.number);
          if (!weight)
            throw Fault(fmt::format(
                "the weight {} is not a number; see {}, {}, and {} for a header", cited(text),
                option("unweighted"), option("decimal_mark"), option("skip")));
          block.edges.weights.push_back(to_weight(*weight, text, options.allow_negative_weights));
        }
        return block.edges.sources.size();
      });

  Decimals decimals;
  std::vector<std::vector<std::uint32_t>*> tokens;
  for (EdgeBlock& block : blocks) {
    decimals.merge(block.decimals, block.lines_before);
    tokens.insert(tokens.end(), {&block.edges.sources, &block.edges.targets});
  }
  decimals.require_certain(source, dialect.delimiter);
  file.names = table.finish(tokens);
  if (file.names.size() == 0)
    source.refuse(dialect.model_line, "the file is empty except for its header");
  file.edges = joined(blocks);
  file.edges.nodes = file.names.size();
  file.edges.undirected = options.undirected;
  return file;
}

}  // namespace gpuassay::graph
