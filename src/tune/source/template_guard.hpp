#pragma once

#include <inja/inja.hpp>

namespace gpuassay::tune {

/// Inja has no limit on its work, and crashes on a remainder of zero or on the first of no items.
/// This class changes a parsed template, so that each risky step checks its arguments beforehand.
class TemplateGuard {
 public:
  /// This object must outlive the rendering of `parsed`, whose checks throw inja::RenderError.
  explicit TemplateGuard(const inja::Template& parsed);
  TemplateGuard(const TemplateGuard&) = delete;
  TemplateGuard& operator=(const TemplateGuard&) = delete;

 private:
  using Node = std::shared_ptr<inja::ExpressionNode>;
  /// Returns the value that the template goes on with.
  using Check = std::function<inja::json(const inja::json&)>;

  /// Both return how many operations run each time, apart from those in inner loops.
  double guard(const inja::BlockNode& block);
  double guard(const Node& expression);
  void guard_arguments(inja::FunctionNode& call);

  static void check_first(Node& value, Check check);
  void require(bool holds, std::size_t position, const char* cause) const;
  void spend_bytes(double bytes, std::size_t position);
  void spend_turns(double& left, double count, std::size_t position) const;

  const inja::Template& parsed_;
  double numbers_left_ = 1e6;
  double turns_left_ = 1e6;
  /// Inja keeps every value that it makes until the end.
  double bytes_left_ = 0x1p27;
};

}  // namespace gpuassay::tune
