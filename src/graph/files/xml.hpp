// Parses XML as a stream: with Expat in a native build (expat/), and with the host's parser in
// WebAssembly (web/). Neither loads a DTD or expands an entity that the file declares.
#pragma once

#include <span>

#include "graph/files/source.hpp"

namespace gpuassay::graph {

class XmlHandler {
 public:
  virtual ~XmlHandler() = default;

  /// `attributes` holds a name and a value in turn. Names keep their prefixes.
  virtual void open(std::string_view name, std::span<const std::string_view> attributes) = 0;
  /// The text of one element may come in several pieces.
  virtual void text(std::string_view text) = 0;
  virtual void close() = 0;
  /// Called for a DOCTYPE that has declarations of its own, before any of them is used. It throws.
  [[noreturn]] static void refuse_declarations() {
    throw Fault("the DOCTYPE declares entities or other markup, which is not allowed; remove it");
  }

  /// The parser sets this before each call, and before it throws.
  std::uint64_t line = 1;
};

/// Throws a Fault if the XML is not well formed, and passes on what the handler throws.
void parse_xml(Source& source, XmlHandler& handler);

}  // namespace gpuassay::graph
