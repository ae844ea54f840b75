// Copies between device memory and host memory that the device can reach.
#include <algorithm>

#include "bench/families.hpp"
#include "bench/streaming.hpp"
#include "gpu/staging.hpp"
#include "gpuassay/error.hpp"

namespace gpuassay::bench {
namespace {

using gpu::Direction;

/// Each copy of a sample lands this much further on than the one before. The start of every copy is
/// then still there at the end, which proves that it was made.
constexpr std::size_t copy_step_bytes = 256;
constexpr std::uint64_t max_copies = 1024;

/// A copy of this length makes the gap between two copies negligible, and is too long for a GPU's
/// cache. On an H100, uploading the same 20 MiB again and again runs at twice the rate of the bus.
constexpr std::uint64_t ample_copy_bytes = 64 << 20;

std::uint64_t max_copy_bytes(const Workbench& bench, Direction direction) {
  const std::uint64_t room = bench.source().size / (direction == Direction::upload ? 6 : 16);
  return std::min(ample_copy_bytes, room / block_bytes * block_bytes);
}

std::span<std::uint32_t> as_words(std::span<std::byte> bytes) {
  return {reinterpret_cast<std::uint32_t*>(bytes.data()), bytes.size() / 4};
}

/// Calls `use` on each `period` words in turn. The last piece may be shorter.
void for_each_period(std::span<std::uint32_t> words, std::size_t period,
                     const std::function<void(std::span<std::uint32_t>)>& use) {
  for (std::size_t first = 0; first < words.size(); first += period)
    use(words.subspan(first, std::min(period, words.size() - first)));
}

gpu::Bytes make_staging(const Workbench& bench, Direction direction) {
  if (direction == Direction::download) {
    return gpu::make_staging(
        bench.device(), max_copy_bytes(bench, direction) + max_copies * copy_step_bytes, direction);
  }
  gpu::Bytes staging =
      gpu::make_staging(bench.device(), max_copy_bytes(bench, direction), direction);
  const Words words = pattern(bench.seed());
  gpu::with_mapped(staging, [&](std::span<std::byte> mapped) {
    for_each_period(as_words(mapped), words.size(), [&](std::span<std::uint32_t> period) {
      std::copy_n(words.begin(), period.size(), period.begin());
    });
  });
  return staging;
}

/// The copies of one sample, which all move the seeded pattern in the same direction.
class Transfer {
 public:
  Transfer(const Workbench& bench, const gpu::Bytes& staging, Direction direction,
           std::uint64_t bytes, std::uint64_t copies)
      : bench_(bench),
        uploads_(direction == Direction::upload),
        starts_bytes_((copies - 1) * copy_step_bytes),
        destination_((uploads_ ? bench.target() : staging).slice(0, starts_bytes_ + bytes)) {
    const gpu::Bytes from = (uploads_ ? staging : bench.source()).slice(0, bytes);
    for (std::uint64_t i = 0; i < copies; ++i)
      commands_.emplace_back(gpu::Copy{from, destination_.slice(i * copy_step_bytes, bytes)});
  }

  const gpu::Commands& commands() const { return commands_; }

  void verify(Verifier& verifier) const {
    const Words words = pattern(bench_.seed());
    const std::uint64_t bytes = destination_.size - starts_bytes_;
    Words start(copy_step_bytes / 4, gpu::poison);
    std::copy_n(words.begin(), std::min<std::uint64_t>(start.size(), bytes / 4), start.begin());

    const gpu::Bytes poisoned = bench_.target().slice(0, destination_.size);
    verifier.run_poisoned(
        uploads_ ? gpu::Commands{} : gpu::Commands{gpu::Copy{poisoned, destination_}}, poisoned);
    bench_.time(commands_);
    if (uploads_) {
      verifier.expect_equal(destination_.slice(0, starts_bytes_), start);
      return verifier.expect_equal(destination_.slice(starts_bytes_, bytes), words);
    }
    gpu::with_mapped(destination_, [&](std::span<std::byte> mapped) {
      const auto expect_repeats = [](std::span<std::byte> found, const Words& expected) {
        for_each_period(as_words(found), expected.size(),
                        [&](std::span<std::uint32_t> period) { expect_words(period, expected); });
      };
      expect_repeats(mapped.first(base::host_size(starts_bytes_)), start);
      expect_repeats(mapped.subspan(base::host_size(starts_bytes_)), words);
    });
  }

 private:
  const Workbench& bench_;
  bool uploads_;
  /// The part of the destination that holds the start of each copy but the last.
  std::uint64_t starts_bytes_;
  gpu::Bytes destination_;
  gpu::Commands commands_;
};

Job transfer_job(Workbench& bench, const std::string& id, Direction direction, std::uint64_t bytes,
                 std::uint64_t copies) {
  const gpu::Bytes staging = bench.shared(id, [&] { return make_staging(bench, direction); });
  const Transfer transfer(bench, staging, direction, bytes, copies);
  return {.work = static_cast<double>(bytes * copies),
          .tuned = {{"copy_bytes", static_cast<std::int64_t>(bytes)},
                    {"copies", static_cast<std::int64_t>(copies)}},
          .notes = direction == Direction::upload && bytes < ample_copy_bytes
                       ? std::vector{std::string(measure::may_fit_in_cache)}
                       : std::vector<std::string>{},
          .run = bench.timed(transfer.commands()),
          .check = bench.check_with([=](Verifier& verifier) { transfer.verify(verifier); }),
          .host_bound = true};
}

KernelVariant transfer_at(const std::string& id, Direction direction,
                          const measure::Fields& point) {
  const std::uint64_t bytes = value_or(point, "size", 0);
  if (bytes % 4 != 0) throw Error(ErrorCode::unsupported, "size must be a multiple of 4");
  const auto job = [=](Workbench& bench, std::uint64_t copies) {
    if (bytes > max_copy_bytes(bench, direction)) {
      throw Error(ErrorCode::too_large, "the memory budget allows a copy of at most " +
                                            std::to_string(max_copy_bytes(bench, direction)) +
                                            " bytes");
    }
    return transfer_job(bench, id, direction, bytes, copies);
  };
  return {.sizes = [](const Workbench&) { return measure::SizeRange{.max_size = 256}; },
          .job = job};
}

Definition transfer(const std::string& id, std::string summary, Direction direction) {
  const auto sizes = [=](const Workbench& bench) {
    return measure::SizeRange{.max_size =
                                  max_copy_bytes(bench, direction) / block_bytes * max_copies};
  };
  const auto job = [=](Workbench& bench, std::uint64_t blocks) {
    const std::uint64_t bytes = std::min(blocks * block_bytes, max_copy_bytes(bench, direction));
    return transfer_job(bench, id, direction, bytes, (blocks * block_bytes + bytes / 2) / bytes);
  };
  return {
      .id = id,
      .group = "transfer",
      .unit = "B/s",
      .summary = std::move(summary),
      .counted =
          "Bytes copied between a mappable buffer and device memory. Filling or reading the mapped "
          "buffer on the host is not counted.",
      .checked =
          "The destination is first filled with a marker, and each copy of a sample lands 256 "
          "bytes after the previous copy. The start of every copy, and the whole of the last copy, "
          "must equal the seeded pattern.",
      .kernels = {
          {.sizes = sizes,
           .job = job,
           .parameters = {{"size", "Bytes of one copy, a multiple of 4", 64 << 20}},
           .at = [=](const measure::Fields& point) { return transfer_at(id, direction, point); }}}};
}

}  // namespace

std::vector<Definition> transfer_probes() {
  return {transfer("upload", "Host to device", Direction::upload),
          transfer("download", "Device to host", Direction::download)};
}

}  // namespace gpuassay::bench
