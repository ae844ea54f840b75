// Tells the format of a graph's file.
#include <fmt/format.h>

#include <algorithm>

#include "graph/files/read.hpp"

namespace gpuassay::graph {
namespace {

/// The start of the text, after any comments, in lower case and with one space for each run of
/// blanks and line breaks. Of UTF-16, the ASCII characters are kept.
std::string opening_of(std::string_view text) {
  const bool is_utf16 = text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff");
  if (is_utf16) text.remove_prefix(2);
  for (text = without_space(text); starts_as_comment(text);)
    text = without_space(text.substr(std::min(text.find_first_of("\r\n"), text.size())));
  std::string opening;
  for (const char c : text.substr(0, 1024)) {
    if (is_utf16 && c == '\0') continue;
    const bool is_space = is_blank(c) || c == '\n';
    if (!is_space || !opening.ends_with(' ')) opening += is_space ? ' ' : c;
  }
  return lower_case(opening);
}

/// A format that has no reader, with the name of its files and the ways in which they start.
struct ForeignFormat {
  std::string_view name;
  std::vector<std::string_view> extensions;
  std::vector<std::string_view> openings;
};

}  // namespace

FileFormat format_of(Source& source, const std::filesystem::path& path,
                     const ReadOptions& options) {
  std::string extension = lower_case(path.extension().string());
  if (extension == ".gz") extension = lower_case(path.stem().extension().string());
  const std::string opening = opening_of(source.start());
  const auto opens_with = [&](const std::vector<std::string_view>& openings) {
    return std::ranges::any_of(openings,
                               [&](std::string_view text) { return opening.starts_with(text); });
  };
  if (opens_with({"<?xml", "<!--", "<!doctype", "<graphml", "<gexf"}) ||
      (opening.starts_with('<') &&
       (extension == ".graphml" || extension == ".gexf" || extension == ".xml")))
    return FileFormat::xml;
  if (is_matrix_market(source.head())) return FileFormat::matrix_market;
  if (extension == ".mtx") {
    source.refuse(1,
                  "a Matrix Market file starts with a banner such as %%MatrixMarket matrix "
                  "coordinate real general");
  }
  const bool has_gml_graph = opening.find(" graph [") != std::string::npos;
  if (opens_with({"graph [", "graph["}) || extension == ".gml" ||
      (has_gml_graph && opens_with({"creator ", "version ", "comment "})))
    return FileFormat::gml;
  if (opens_with({"*vertices ", "*network"})) return FileFormat::pajek;
  if (options.adjacency_list || extension == ".adjlist") return FileFormat::adjacency_list;

  const std::vector<ForeignFormat> foreign{
      {"Graphviz DOT",
       {".dot", ".gv"},
       {"digraph {", "digraph g {", "graph {", "graph g {", "strict digraph ", "strict graph "}},
      {"JSON", {".json", ".cyjs"}, {"{\"", "{ \"", "[{", "[ {"}},
      {"UCINET DL", {".dl"}, {"dl n=", "dl n =", "dl format"}},
      {"GDF", {".gdf"}, {"nodedef>"}},
      {"Tulip", {".tlp"}, {"(tlp "}}};
  // A user who describes the rows wants them read as an edge list.
  const bool is_described = options.skip > 0 || options.delimiter || !options.columns.empty();
  for (const auto& [name, extensions, openings] : foreign) {
    if (is_described || (!opens_with(openings) && std::ranges::count(extensions, extension) == 0))
      continue;
    source.refuse(fmt::format(
        "this is a {} file, which cannot be read; save the graph as GraphML, GEXF or an edge list",
        name));
  }
  return FileFormat::edge_list;
}

}  // namespace gpuassay::graph
