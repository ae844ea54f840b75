#include "bench/compilation.hpp"

#include <algorithm>
#include <set>

namespace gpuassay::bench {

Compilation::Compilation(gpu::Device device, const std::vector<std::vector<gpu::Shader>>& stages,
                         bool one_at_a_time)
    : device_(std::move(device)), one_at_a_time_(one_at_a_time) {
  std::set<std::string> keys;
  for (const std::vector<gpu::Shader>& stage : stages) {
    for (const gpu::Shader& shader : stage) {
      if (keys.insert(shader.key()).second && !device_.has_compiled(shader))
        shaders_.push_back(shader);
    }
    stage_ends_.push_back(shaders_.size());
  }
  done_.resize(shaders_.size());
  if (!one_at_a_time && device_.compiles_beside_other_calls() && base::thread_count() > 1)
    background_.emplace([this] { compile_in_background(); });
}

Compilation::~Compilation() {
  const std::scoped_lock lock(mutex_);
  given_up_ = true;
}

std::size_t Compilation::remaining() const {
  const std::scoped_lock lock(mutex_);
  return static_cast<std::size_t>(std::ranges::count(done_, false));
}

std::size_t Compilation::current_stage() const {
  const std::scoped_lock lock(mutex_);
  const auto first = static_cast<std::size_t>(std::ranges::find(done_, false) - done_.begin());
  return static_cast<std::size_t>(std::ranges::upper_bound(stage_ends_, first) -
                                  stage_ends_.begin());
}

void Compilation::wait_for(std::size_t stage, const std::function<void()>& on_compiled) {
  const auto end = done_.begin() + static_cast<std::ptrdiff_t>(stage_ends_.at(stage));
  if (one_at_a_time_) {
    for (auto next = std::ranges::find(done_, false); next < end; ++next) {
      device_.precompile({shaders_.data() + (next - done_.begin()), 1});
      *next = true;
      on_compiled();
    }
    return;
  }
  if (!background_) {
    // A runtime that cannot compile ahead gets everything in one call, so that it can still work on
    // many shaders at once.
    if (!compiles_ahead_.has_value()) compiles_ahead_ = device_.compile_ahead(shaders_);
    const auto first = std::ranges::find(done_, false);
    const auto last = *compiles_ahead_ ? end : done_.end();
    if (first >= last) return;
    auto next = first;
    device_.precompile(
        {shaders_.data() + (first - done_.begin()), shaders_.data() + (last - done_.begin())}, [&] {
          *next++ = true;
          on_compiled();
        });
    std::fill(first, last, true);
    return;
  }
  std::unique_lock lock(mutex_);
  while (!given_up_ && std::find(done_.begin(), end, false) != end) {
    changed_.wait(lock);
    lock.unlock();
    on_compiled();
    lock.lock();
  }
  const bool failed = given_up_;
  lock.unlock();
  if (failed) background_->finish();
}

void Compilation::compile_in_background() {
  const auto announce = [&](const auto& change) {
    const std::scoped_lock lock(mutex_);
    change();
    changed_.notify_all();
  };
  try {
    base::parallel_for(shaders_.size(), [&](std::size_t i) {
      if (const std::scoped_lock lock(mutex_); given_up_) return;
      device_.precompile({&shaders_[i], 1});
      announce([&] { done_[i] = true; });
    });
  } catch (...) {
    announce([&] { given_up_ = true; });
    throw;
  }
}

}  // namespace gpuassay::bench
