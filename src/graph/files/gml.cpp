// Reads GML, in which a list is a row of keys, each with a number, a string or a further list.
#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "graph/files/builder.hpp"
#include "graph/files/read.hpp"

namespace gpuassay::graph {
namespace {

/// The UTF-8 of a reference such as "amp" or "#233", or nothing if it is not known.
std::string gml_character(std::string_view reference) {
  for (const auto& [name, text] :
       {std::pair{"amp", "&"}, {"quot", "\""}, {"lt", "<"}, {"gt", ">"}, {"apos", "'"}}) {
    if (reference == name) return text;
  }
  if (!reference.starts_with('#')) return {};
  const bool is_hex = reference.starts_with("#x");
  const char* const end = reference.data() + reference.size();
  std::uint32_t code = 0;
  if (std::from_chars(reference.data() + (is_hex ? 2 : 1), end, code, is_hex ? 16 : 10).ptr !=
          end ||
      code == 0 || code > 0x10ffff)
    return {};
  if (code < 0x80) return {static_cast<char>(code)};
  std::string bytes(code < 0x800 ? 2 : code < 0x10000 ? 3 : 4, '\0');
  for (std::size_t i = bytes.size() - 1; i > 0; --i, code >>= 6)
    bytes[i] = static_cast<char>(0x80 | (code & 0x3f));
  bytes[0] = static_cast<char>((0xff00 >> bytes.size()) | code);
  return bytes;
}

std::string gml_unescaped(std::string_view text) {
  std::string plain;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const std::size_t end = text[i] == '&' ? text.substr(i, 12).find(';') : std::string_view::npos;
    const std::string character =
        end == std::string_view::npos ? "" : gml_character(text.substr(i + 1, end - 1));
    plain += character.empty() ? text.substr(i, 1) : std::string_view(character);
    if (!character.empty()) i += end;
  }
  return plain;
}

class GmlReader {
 public:
  GmlReader(Source& source, const ReadOptions& options)
      : source_(source), builder_(source, options) {}

  GraphFile read() {
    while (const std::optional<Token> key = next()) {
      if (key->is("]")) {
        close_list();
        continue;
      }
      const std::optional<Token> value = key->is_string || key->is("[") ? std::nullopt : next();
      if (!value || value->is("]"))
        throw Fault(
            fmt::format("GML has a key and then a value, but {} stands alone", cited(key->text)));
      if (value->is("[")) {
        open_list(key->text);
      } else {
        take(key->text, *value);
      }
    }
    if (!path_.empty()) throw Fault("the file ends before a list is closed with ]");
    return builder_.finish(undirected_, true);
  }

 private:
  struct Token {
    bool is(std::string_view mark) const { return !is_string && text == mark; }

    AttributeType type() const {
      if (is_string) return AttributeType::text;
      return as_value(text, AttributeType::integer) ? AttributeType::integer : AttributeType::real;
    }

    std::string text;
    bool is_string = false;
  };

  std::optional<Token> next() {
    for (rest_ = trimmed(rest_); rest_.empty() || rest_.starts_with('#'); rest_ = trimmed(rest_)) {
      if (!source_.take_line(rest_)) return std::nullopt;
    }
    if (!rest_.starts_with('"')) {
      Token word{
          std::string(rest_.substr(0, std::max<std::size_t>(rest_.find_first_of(" \t\r[]\""), 1)))};
      rest_.remove_prefix(word.text.size());
      return word;
    }
    std::string text;
    for (rest_.remove_prefix(1); rest_.find('"') == std::string_view::npos;) {
      text.append(trimmed(rest_)).push_back('\n');
      if (!source_.take_line(rest_)) throw Fault("the file ends before a quote is closed");
    }
    text += rest_.substr(0, rest_.find('"'));
    rest_.remove_prefix(rest_.find('"') + 1);
    return Token{gml_unescaped(text), true};
  }

  /// Whether the innermost open list is the first graph or, further in, the lists `names`.
  bool is_in(std::initializer_list<std::string_view> names) const {
    return graphs_ == 1 && path_.size() == names.size() + 1 && path_[0] == "graph" &&
           std::equal(names.begin(), names.end(), path_.begin() + 1);
  }

  void open_list(const std::string& key) {
    if (path_.empty() && key == "graph" && ++graphs_ == 2)
      builder_.warn(source_.head().number,
                    "the file has several graphs, and only the first is read");
    if (is_in({})) values_.clear();
    path_.push_back(key);
  }

  void take(const std::string& key, const Token& value) {
    if (is_in({}) && key == "directed") undirected_ = value.text == "0";
    if (is_in({"node"}) || is_in({"edge"}) ||
        (is_in({"node", "graphics"}) && key != "label" && is_label_or_axis(key)))
      values_.emplace_back(key, value);
  }

  /// Removes a key that the node or the edge must have from its values, and returns its value.
  std::string take_required(const char* key) {
    const auto found = std::ranges::find(values_, key, &std::pair<std::string, Token>::first);
    if (found == values_.end())
      throw Fault(fmt::format("the {} that ends here has no {}", path_.back(), key));
    std::string text = std::move(found->second.text);
    values_.erase(found);
    return text;
  }

  void close_list() {
    if (path_.empty()) throw Fault("this ] closes no list");
    const std::uint64_t line = source_.head().number;
    if (is_in({"node"})) {
      const std::uint32_t node = builder_.declare(take_required("id"), line);
      for (const auto& [key, value] : values_)
        builder_.set(builder_.attribute(key, value.type()), node, value.text);
    } else if (is_in({"edge"})) {
      const std::uint32_t source = builder_.mention(take_required("source"), line);
      const std::uint32_t target = builder_.mention(take_required("target"), line);
      std::optional<bool> undirected;
      for (const auto& [key, value] : values_) {
        if (key == "directed") undirected = value.text == "0";
      }
      const std::size_t edge = builder_.add_edge(source, target, undirected);
      for (const auto& [key, value] : values_) {
        if (key != "directed" && key != "id" && key != "key" &&
            builder_.edge_attribute(key, value.type()))
          builder_.set_weight(edge, value.text);
      }
    }
    path_.pop_back();
  }

  Source& source_;
  GraphBuilder builder_;
  /// What is left of the current line.
  std::string_view rest_;
  /// The keys of the open lists.
  std::vector<std::string> path_;
  /// The keys and values of the open node or edge.
  std::vector<std::pair<std::string, Token>> values_;
  std::size_t graphs_ = 0;
  bool undirected_ = true;
};

}  // namespace

GraphFile read_gml(Source& source, const ReadOptions& options) {
  try {
    return GmlReader(source, options).read();
  } catch (const Fault& fault) {
    source.refuse(source.head().number, fault.what());
  }
}

}  // namespace gpuassay::graph
