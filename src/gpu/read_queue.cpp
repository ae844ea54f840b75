#include "gpu/read_queue.hpp"

#include <cstring>
#include <utility>

#include "gpu/staging.hpp"

namespace gpuassay::gpu {

void ReadQueue::add(const Bytes& words, Reader reader) {
  if (used_ + words.size > staging_.size) finish();
  if (words.size == 0 || words.size > staging_.size) return reader(device_.download(words));
  device_.submit({Copy{words, staging_.slice(used_, words.size)}});
  pending_.push_back({used_, words.size, std::move(reader)});
  used_ += words.size;
}

void ReadQueue::finish() {
  if (pending_.empty()) return;
  const std::vector<Pending> pending = std::exchange(pending_, {});
  std::vector<Words> copies;
  read_staging(staging_.slice(0, std::exchange(used_, 0)), [&](std::span<std::byte> mapped) {
    for (const Pending& read : pending) {
      Words& copy = copies.emplace_back(base::host_size(read.size / 4));
      std::memcpy(copy.data(), &mapped[base::host_size(read.offset)], copy.size() * 4);
    }
  });
  for (std::size_t i = 0; i < pending.size(); ++i) pending[i].reader(std::move(copies[i]));
}

}  // namespace gpuassay::gpu
