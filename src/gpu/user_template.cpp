#include "gpu/user_template.hpp"

#include <fmt/format.h>
#include <inja/inja.hpp>

#include <algorithm>
#include <charconv>
#include <numeric>

#include "base/text.hpp"
#include "gpuassay/error.hpp"

namespace gpuassay::gpu {
namespace {

constexpr char marker = '\x01';

/// Starts each line that begins outside a tag with its index, between markers. The markers pass
/// through rendering, and then tell which line of the template each line of WGSL came from.
std::string with_line_markers(std::string_view text) {
  std::string marked;
  std::size_t index = 0;
  bool in_tag = false;
  for (const std::string_view line : base::lines_of(text)) {
    if (!in_tag) marked += fmt::format("{0}{1}{0}", marker, index);
    for (std::size_t i = 0; i < line.size(); ++i) {
      const std::string_view pair = line.substr(i, 2);
      in_tag = in_tag ? pair != "}}" && pair != "%}" : pair == "{{" || pair == "{%";
    }
    marked.append(line).append("\n");
    ++index;
  }
  return marked;
}

Rendered without_line_markers(std::string_view marked) {
  Rendered rendered;
  std::size_t origin = 0;
  for (std::string_view line : base::lines_of(marked)) {
    for (std::size_t at = line.find(marker); at != std::string_view::npos; at = line.find(marker)) {
      rendered.wgsl += line.substr(0, at);
      const char* const end = std::from_chars(&line[at] + 1, line.data() + line.size(), origin).ptr;
      line.remove_prefix(std::min<std::size_t>(end + 1 - line.data(), line.size()));
    }
    rendered.wgsl += fmt::format("{}\n", line);
    rendered.origins.push_back(origin);
  }
  return rendered;
}

/// Limits the work of rendering one template. Inja has no limit of its own, so this class changes
/// the parsed template: each `range` checks its length first, and each loop counts its iterations.
class LoopLimit {
 public:
  explicit LoopLimit(std::string file) : file_(std::move(file)) {}

  /// This object must outlive the rendering of `block`.
  void apply(const inja::BlockNode& block) {
    for (const auto& node : block.nodes) {
      if (auto* const expression = dynamic_cast<inja::ExpressionListNode*>(node.get())) {
        limit_ranges(expression->root.get());
      } else if (auto* const set = dynamic_cast<inja::SetStatementNode*>(node.get())) {
        limit_ranges(set->expression.root.get());
      } else if (auto* const named = dynamic_cast<inja::BlockStatementNode*>(node.get())) {
        apply(named->block);
      } else if (auto* const branch = dynamic_cast<inja::IfStatementNode*>(node.get())) {
        limit_ranges(branch->condition.root.get());
        apply(branch->true_statement);
        apply(branch->false_statement);
      } else if (auto* const loop = dynamic_cast<inja::ForStatementNode*>(node.get())) {
        limit_ranges(loop->condition.root.get());
        count_turns(loop->condition);
        apply(loop->body);
      }
    }
  }

 private:
  using Operation = inja::FunctionStorage::Operation;

  void spend(double& left, double count) const {
    left -= count;
    if (left >= 0) return;
    throw Error(ErrorCode::invalid_argument,
                file_ + ": the template's loops and ranges are over the limit of 1,000,000 turns");
  }

  void limit_ranges(inja::ExpressionNode* expression) {
    auto* const call = dynamic_cast<inja::FunctionNode*>(expression);
    if (call == nullptr) return;
    for (const auto& argument : call->arguments) limit_ranges(argument.get());
    if (call->operation != Operation::Range) return;
    call->operation = Operation::Callback;
    call->callback = [this](const inja::Arguments& arguments) {
      const double count = std::max(0.0, arguments.front()->get<double>());
      spend(numbers_left_, count);
      std::vector<int> range(static_cast<std::size_t>(count));
      std::iota(range.begin(), range.end(), 0);
      return inja::json(range);
    };
  }

  void count_turns(inja::ExpressionListNode& items) {
    if (!items.root) return;
    const auto counter = std::make_shared<inja::FunctionNode>("turns", items.root->pos);
    counter->arguments = {items.root};
    counter->callback = [this](const inja::Arguments& arguments) {
      spend(turns_left_, static_cast<double>(arguments.front()->size()));
      return *arguments.front();
    };
    items.root = counter;
  }

  std::string file_;
  double numbers_left_ = 1e6;
  double turns_left_ = 1e6;
};

}  // namespace

Rendered render_user_code(const UserCode& code, const nlohmann::json& values) {
  if (!code.templated) {
    Rendered plain{code.text, std::vector<std::size_t>(base::lines_of(code.text).size())};
    std::iota(plain.origins.begin(), plain.origins.end(), 0);
    return plain;
  }
  inja::Environment environment;
  environment.set_search_included_templates_in_files(false);
  try {
    const inja::Template parsed = environment.parse(with_line_markers(code.text));
    LoopLimit limit(code.file);
    limit.apply(parsed.root);
    return without_line_markers(environment.render(parsed, values));
  } catch (const inja::InjaError& error) {
    throw Error(ErrorCode::invalid_argument, fmt::format("{}:{}: in the template: {}", code.file,
                                                         error.location.line, error.message));
  } catch (const inja::json::exception& error) {
    throw Error(ErrorCode::invalid_argument,
                fmt::format("{}: in the template: {}", code.file, error.what()));
  }
}

}  // namespace gpuassay::gpu
