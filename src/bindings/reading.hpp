// The files that come with a call, and the options for reading a graph from them.
#pragma once

#include "base/files.hpp"
#include "bindings/options.hpp"
#include "gpuassay/graph_file.hpp"

namespace gpuassay::bindings {

/// The name of the file `key` that came with the call.
inline std::string name_of(const Value& arguments, const char* key = "file") {
  return arguments.at(key).at("name");
}

inline base::Files files_of(const Value& arguments) {
  base::Files::Contents contents;
  for (const char* key : {"file", "nodes"}) {
    if (arguments.contains(key))
      contents[name_of(arguments, key)] = host::attached(arguments[key].at("content"));
  }
  return base::Files(std::move(contents));
}

inline ReadOptions read_options_of(const Value& arguments) {
  ReadOptions options;
  const Options given(arguments);
  given.read("undirected", options.undirected)
      .read("directed", options.directed)
      .read("unweighted", options.unweighted)
      .read("allowNegativeWeights", options.allow_negative_weights)
      .read("delimiter", options.delimiter)
      .read("decimalMark", options.decimal_mark)
      .read("skip", options.skip)
      .read("noHeader", options.no_header)
      .read("noComments", options.no_comments)
      .read("adjacencyList", options.adjacency_list)
      .read("columns", options.columns);
  if (given.has("repeated"))
    given.read("repeated", options.repeated.emplace(), {"keepLast", "add"});
  if (given.has("nodes")) options.nodes = name_of(arguments, "nodes");
  return options;
}

}  // namespace gpuassay::bindings
