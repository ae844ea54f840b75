#include "tune/source/template_guard.hpp"

namespace gpuassay::tune {
namespace {

constexpr double bytes_of_a_value = sizeof(inja::json);

/// The memory that a value takes apart from its own object.
double weight_of(const inja::json& value) {
  if (value.is_string()) return static_cast<double>(value.get_ref<const std::string&>().size());
  double bytes = 0;
  if (value.is_structured()) {
    for (const inja::json& item : value) bytes += bytes_of_a_value + weight_of(item);
  }
  return bytes;
}

}  // namespace

TemplateGuard::TemplateGuard(const inja::Template& parsed) : parsed_(parsed) { guard(parsed.root); }

void TemplateGuard::require(bool holds, std::size_t position, const char* cause) const {
  if (!holds) throw inja::RenderError(cause, inja::get_source_location(parsed_.content, position));
}

void TemplateGuard::spend_bytes(double bytes, std::size_t position) {
  bytes_left_ -= bytes;
  require(bytes_left_ >= 0, position, "the values that it makes are over the limit of 128 MiB");
}

void TemplateGuard::spend_turns(double& left, double count, std::size_t position) const {
  left -= count;
  require(left >= 0, position, "its loops and ranges are over the limit of 1,000,000 turns");
}

void TemplateGuard::check_first(Node& value, Check check) {
  if (!value) return;
  const auto call = std::make_shared<inja::FunctionNode>("check", value->pos);
  call->arguments = {value};
  call->callback = [check = std::move(check)](const inja::Arguments& arguments) {
    return check(*arguments.front());
  };
  value = call;
}

double TemplateGuard::guard(const inja::BlockNode& block) {
  double operations = 0;
  for (const auto& node : block.nodes) {
    const std::size_t at = node->pos;
    if (auto* const expression = dynamic_cast<inja::ExpressionListNode*>(node.get())) {
      operations += guard(expression->root);
    } else if (auto* const set = dynamic_cast<inja::SetStatementNode*>(node.get())) {
      operations += 1 + guard(set->expression.root);
      check_first(set->expression.root, [this, at](const inja::json& value) {
        spend_bytes(weight_of(value), at);
        return value;
      });
    } else if (auto* const named = dynamic_cast<inja::BlockStatementNode*>(node.get())) {
      operations += guard(named->block);
    } else if (auto* const branch = dynamic_cast<inja::IfStatementNode*>(node.get())) {
      operations += 1 + guard(branch->condition.root) + guard(branch->true_statement) +
                    guard(branch->false_statement);
    } else if (auto* const loop = dynamic_cast<inja::ForStatementNode*>(node.get())) {
      operations += 1 + guard(loop->condition.root);
      const double each = guard(loop->body);
      check_first(loop->condition.root, [this, at, each](const inja::json& items) {
        const auto turns = static_cast<double>(items.size());
        spend_turns(turns_left_, turns, at);
        spend_bytes(turns * each * bytes_of_a_value + weight_of(items), at);
        return items;
      });
    }
  }
  return operations;
}

double TemplateGuard::guard(const Node& expression) {
  auto* const call = dynamic_cast<inja::FunctionNode*>(expression.get());
  if (call == nullptr) return 0;
  double operations = 1;
  for (const Node& argument : call->arguments) operations += guard(argument);
  if (!call->arguments.empty()) guard_arguments(*call);
  return operations;
}

void TemplateGuard::guard_arguments(inja::FunctionNode& call) {
  using enum inja::FunctionStorage::Operation;
  const std::size_t at = call.pos;
  const auto is_one_of = [&](auto... operations) {
    return ((call.operation == operations) || ...);
  };
  if (is_one_of(Modulo, DivisibleBy)) {
    check_first(call.arguments.back(),
                [this, at, any = is_one_of(DivisibleBy)](const inja::json& value) {
                  const double divisor = std::trunc(value.get<double>());
                  require(any || divisor != 0, at, "a remainder of division by zero");
                  // The lowest integer cannot be divided by -1, and 1 leaves the same remainder.
                  return divisor == -1 ? inja::json(1) : value;
                });
  } else if (is_one_of(Range)) {
    check_first(call.arguments.front(), [this, at](const inja::json& value) {
      const double count = std::max(0.0, value.get<double>());
      spend_turns(numbers_left_, count, at);
      return inja::json(static_cast<int>(count));
    });
  } else if (is_one_of(First, Last, Min, Max, Capitalize)) {
    check_first(call.arguments.front(), [this, at](const inja::json& value) {
      require(value.is_string() ? weight_of(value) > 0 : !value.empty(), at,
              "this function needs at least one item");
      spend_bytes(2 * weight_of(value), at);
      return value;
    });
  } else if (is_one_of(Add, Lower, Upper, Sort, Join, Replace)) {
    // A join or a replacement may put its last argument in once for each part of its first.
    const auto parts = std::make_shared<double>(0);
    for (Node& argument : call.arguments) {
      const bool is_first = &argument == &call.arguments.front();
      const bool repeats = is_one_of(Join, Replace) && &argument == &call.arguments.back();
      check_first(argument, [=, this](const inja::json& value) {
        if (is_first)
          *parts = value.is_string() ? weight_of(value) : static_cast<double>(value.size());
        spend_bytes(weight_of(value) * (repeats ? 1 + *parts : 2), at);
        return value;
      });
    }
  }
}

}  // namespace gpuassay::tune
