// Copies between device memory and host memory that the device can reach.
#include <algorithm>

#include "bench/families.hpp"
#include "bench/streamed.hpp"
#include "gpu/staging.hpp"
#include "gpuassay/error.hpp"

namespace gpuassay::bench {
namespace {

using gpu::Direction;

/// Calls `use` on each period of the pattern in mapped memory, the last of which may be short.
void each_period(const gpu::Bytes& staging,
                 const std::function<void(std::span<std::uint32_t>)>& use) {
  gpu::with_mapped(staging, [&](std::span<std::byte> mapped) {
    const std::span words(reinterpret_cast<std::uint32_t*>(mapped.data()), mapped.size() / 4);
    for (std::size_t first = 0; first < words.size(); first += 4 * pattern_period) {
      use(words.subspan(first, std::min(4 * pattern_period, words.size() - first)));
    }
  });
}

/// Long enough that the gap between two copies is a small part of one.
std::uint64_t staging_size(const Workbench& bench) {
  return std::min<std::uint64_t>(64 << 20, bench.source().size / 16 / block_bytes * block_bytes);
}

gpu::Bytes make_staging(const Workbench& bench, Direction direction) {
  gpu::Bytes staging = gpu::make_staging(bench.device(), staging_size(bench), direction);
  if (direction == Direction::download) return staging;
  each_period(staging, [words = pattern(bench.seed())](std::span<std::uint32_t> period) {
    std::copy_n(words.begin(), period.size(), period.begin());
  });
  return staging;
}

Job transfer_job(Workbench& bench, const std::string& id, Direction direction, std::uint64_t bytes,
                 std::uint64_t copies) {
  const gpu::Bytes staging =
      bench.shared(id, [&] { return make_staging(bench, direction); }).slice(0, bytes);
  const gpu::Bytes target = bench.target().slice(0, bytes);
  const gpu::Copy copy = direction == Direction::upload
                             ? gpu::Copy{staging, target}
                             : gpu::Copy{bench.source().slice(0, bytes), staging};
  const auto check = [=, &bench] {
    const Words expected = pattern(bench.seed());
    if (direction == Direction::upload) {
      bench.run_poisoned({copy}, target);
      return bench.check_equal(target, expected);
    }
    bench.run_poisoned({gpu::Copy{target, staging}, copy}, target);
    each_period(staging, [&](std::span<std::uint32_t> period) { expect_words(period, expected); });
  };
  return {.work = static_cast<double>(bytes * copies),
          .tuned = {{"copy_bytes", static_cast<std::int64_t>(bytes)},
                    {"copies", static_cast<std::int64_t>(copies)}},
          .run = bench.timed(gpu::Commands(copies, copy)),
          .check = check,
          .host_bound = true};
}

Kernel transfer_at(const std::string& id, Direction direction, const measure::Fields& point) {
  const std::uint64_t bytes = value_or(point, "size", 0);
  if (bytes % 4 != 0) throw Error(ErrorCode::unsupported, "size must be a multiple of 4");
  return {.sizes = [](const Workbench&) { return measure::SizeRange{.most = 256}; },
          .job =
              [=](Workbench& bench, std::uint64_t copies) {
                if (bytes > staging_size(bench))
                  throw Error(ErrorCode::too_large, "the memory budget allows a copy of " +
                                                        std::to_string(staging_size(bench)) +
                                                        " bytes");
                return transfer_job(bench, id, direction, bytes, copies);
              }};
}

Benchmark transfer(const std::string& id, std::string summary, Direction direction) {
  return {
      .id = id,
      .group = "transfer",
      .unit = "B/s",
      .summary = std::move(summary),
      .counted =
          "Bytes copied between a mappable buffer and device memory. Filling or reading the mapped "
          "buffer on the host is not counted.",
      .checked = "The destination is poisoned, and every word must then equal the seeded pattern.",
      .kernels = {
          {.job =
               [=](Workbench& bench, std::uint64_t blocks) {
                 const std::uint64_t bytes = std::min(blocks * block_bytes, staging_size(bench));
                 return transfer_job(bench, id, direction, bytes,
                                     (blocks * block_bytes + bytes / 2) / bytes);
               },
           .parameters = {{"size", "Bytes of one copy, a multiple of 4", 64 << 20}},
           .at = [=](const measure::Fields& point) { return transfer_at(id, direction, point); }}}};
}

}  // namespace

std::vector<Benchmark> transfer_probes() {
  return {transfer("upload", "Host to device", Direction::upload),
          transfer("download", "Device to host", Direction::download)};
}

}  // namespace gpuassay::bench
