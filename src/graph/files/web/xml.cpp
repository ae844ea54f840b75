#include "graph/files/xml.hpp"

#include <charconv>

#include "base/escape.hpp"
#include "base/web/host.hpp"

namespace gpuassay::graph {
namespace {

/// Hands on the events that web/src/core/xml.ts describes.
void replay_xml_events(std::string_view events, XmlHandler& handler) {
  const auto take = [&] {
    const std::string_view word = events.substr(0, events.find('\0'));
    events.remove_prefix(word.size() + 1);
    return word;
  };
  std::vector<std::string_view> attributes;
  while (!events.empty()) {
    const std::string_view head = take();
    std::from_chars(head.data() + 1, head.data() + head.size(), handler.line);
    if (head.front() == '/') handler.close();
    if (head.front() == 't') handler.text(take());
    if (head.front() == '[') XmlHandler::refuse_declarations();
    if (head.front() == '!')
      throw Fault("the XML is not well formed: " + base::printable(take().substr(0, 200)));
    if (head.front() != '<') continue;
    const std::string_view name = take();
    attributes.clear();
    for (std::string_view key = take(); !key.empty(); key = take())
      attributes.insert(attributes.end(), {key, take()});
    handler.open(name, attributes);
  }
}

}  // namespace

void parse_xml(Source& source, XmlHandler& handler) {
  for (bool first = true;; first = false) {
    const std::string_view bytes = source.take_bytes();
    const base::host::Value events =
        base::host::wait_for("parseXml", {{"first", first}, {"from", base::host::place_of(bytes)}});
    replay_xml_events(base::host::attached(events), handler);
    if (bytes.empty()) return;
  }
}

}  // namespace gpuassay::graph
