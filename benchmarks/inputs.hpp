// Seeded inputs. Floats are small whole numbers, so that sums are exact in any order.
#pragma once

#include <algorithm>
#include <cmath>
#include <future>
#include <numeric>
#include <random>

#include "peers.hpp"

namespace inputs {

/// Element i is `make(random)`, made on several threads.
template <class T, class Make>
std::vector<T> generate(std::size_t count, unsigned seed, const Make& make) {
  constexpr std::size_t parts = 16;
  std::vector<T> values(count);
  std::vector<std::future<void>> workers(parts);
  for (std::size_t part = 0; part < parts; ++part) {
    workers[part] = std::async(std::launch::async, [&, part] {
      std::mt19937_64 random(seed * parts + part);
      for (std::size_t i = count * part / parts; i < count * (part + 1) / parts; ++i)
        values[i] = static_cast<T>(make(random));
    });
  }
  for (auto& worker : workers) worker.get();
  return values;
}

inline peers::Words words(std::size_t count, std::uint32_t mask = ~0U) {
  return generate<std::uint32_t>(count, 1, [=](auto& random) { return random() & mask; });
}

inline peers::Floats floats(std::size_t count, unsigned seed) {
  return generate<float>(count, seed,
                         [](auto& random) { return static_cast<int>(random() % 15) - 7; });
}

/// Keys in runs whose lengths are random, with the given mean.
inline peers::Words runs(std::size_t count, std::uint32_t mean) {
  peers::Words keys =
      generate<std::uint32_t>(count, 8, [=](auto& random) { return random() % mean == 0; });
  std::partial_sum(keys.begin(), keys.end(), keys.begin());
  return keys;
}

/// The offsets of `segments` segments over `count` values. The nth longest segment is 1/n as long
/// as the longest, and the segments are shuffled.
inline peers::Words skewed_offsets(std::uint32_t count, std::uint32_t segments) {
  const double longest = count / (std::log(segments) + 0.58);
  peers::Words offsets(segments + 1);
  for (std::uint32_t n = 1; n <= segments; ++n)
    offsets[n] = static_cast<std::uint32_t>(longest / n);
  std::shuffle(offsets.begin() + 1, offsets.end(), std::mt19937(9));
  std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
  offsets.back() = count;
  return offsets;
}

/// 2^scale rows and columns with 16 entries a row on average, placed uniformly or by R-MAT with
/// Graph500's probabilities and the vertices shuffled.
inline peers::HostCsr matrix(int scale, bool rmat) {
  const std::uint32_t side = 1U << scale;
  const auto entries = generate<std::uint64_t>(std::size_t{16} * side, 2, [=](auto& random) {
    if (!rmat) return random() & ((side - 1) * 0x100000001U);
    std::uint64_t entry = 0;
    for (int level = 0; level < scale; ++level) {
      const std::uint64_t percent = random() % 100;
      entry = entry * 2 + (percent >= 76 ? 0x100000000 : 0) +
              ((percent >= 57 && percent < 76) || percent >= 95 ? 1 : 0);
    }
    return entry;
  });
  peers::Words vertex(side);
  std::iota(vertex.begin(), vertex.end(), 0);
  std::shuffle(vertex.begin(), vertex.end(), std::mt19937(3));

  peers::HostCsr csr{peers::Words(side + 1), peers::Words(entries.size()),
                     floats(entries.size(), 4)};
  for (const std::uint64_t entry : entries) ++csr.offsets[vertex[entry >> 32]];
  std::partial_sum(csr.offsets.begin(), csr.offsets.end(), csr.offsets.begin());
  for (const std::uint64_t entry : entries)
    csr.columns[--csr.offsets[vertex[entry >> 32]]] = vertex[entry & 0xffffffff];
  return csr;
}

}  // namespace inputs
