#pragma once

#include <functional>
#include <vector>

#include "gpu/device.hpp"

namespace gpuassay::gpu {

/// Reads several buffers back with one wait. For one thread at a time.
class ReadQueue {
 public:
  using Words = std::vector<std::uint32_t>;
  using Reader = std::function<void(Words)>;

  /// `staging` is download memory from make_staging, which nothing else uses meanwhile.
  ReadQueue(Device device, Bytes staging)
      : device_(std::move(device)), staging_(std::move(staging)) {}

  /// Copies `words` as they stand after the work submitted so far. `finish` later hands the copy to
  /// `reader`. This call waits only if the staging memory runs out.
  void add(const Bytes& words, Reader reader);

  /// Waits for the copies, and calls their readers in order.
  void finish();

 private:
  struct Pending {
    std::uint64_t offset = 0;
    std::uint64_t size = 0;
    Reader reader;
  };

  Device device_;
  Bytes staging_;
  std::uint64_t used_ = 0;
  std::vector<Pending> pending_;
};

}  // namespace gpuassay::gpu
