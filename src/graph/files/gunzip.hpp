// Undoes gzip: with zlib in a native build (zlib/), and with the host's streams in WebAssembly
// (web/).
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>

namespace gpuassay::graph {

class Gunzip {
 public:
  /// Fills a block with the next compressed bytes, as far as they go, and returns their number.
  using Source = std::function<std::size_t(std::span<char>)>;

  explicit Gunzip(Source source);
  ~Gunzip();

  /// Fills `block`, or as much of it as the remaining text allows, and returns the number of bytes
  /// written. Returns nothing if the data is truncated or damaged.
  std::optional<std::size_t> read(std::span<char> block);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace gpuassay::graph
