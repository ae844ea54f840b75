#pragma once

#include <optional>
#include <span>

#include "base/files.hpp"
#include "graph/files/gunzip.hpp"

namespace gpuassay::graph {

/// Gives the text of a file that is either plain or gzipped.
class Decompressor {
 public:
  explicit Decompressor(base::InputStream input);
  Decompressor(const Decompressor&) = delete;
  Decompressor& operator=(const Decompressor&) = delete;

  /// Fills `block`, or as much of it as the remaining text allows, and returns the number of bytes
  /// written. Throws io, or invalid_argument for damaged gzip data.
  std::size_t read(std::span<char> block);

  const base::InputStream& input() const { return input_; }

 private:
  /// Reads the file's own bytes.
  std::size_t read_stored(std::span<char> block);

  base::InputStream input_;
  /// What is still unused of the first bytes, which were read to tell whether the file is gzipped.
  std::string ahead_;
  std::optional<Gunzip> gunzip_;
};

}  // namespace gpuassay::graph
