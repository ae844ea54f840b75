#pragma once

#include <memory>
#include <span>

#include "base/files.hpp"

namespace gpuassay::graph {

/// Gives the text of a file that is either plain or gzipped.
class Decompressor {
 public:
  explicit Decompressor(base::InputStream input);
  ~Decompressor();

  /// Fills `block`, or as much of it as the remaining text allows, and returns the number of bytes
  /// written. Throws io, or invalid_argument for damaged gzip data.
  std::size_t read(std::span<char> block);

  const base::InputStream& input() const { return input_; }

 private:
  struct Gzip;

  /// Makes at least `count` unused bytes available, unless the file ends first.
  void fetch(std::size_t count);
  bool at_gzip_header();
  std::size_t inflate_into(std::span<char> block);

  base::InputStream input_;
  /// Bytes of the file that were read ahead, and the part of them that is still unused.
  std::string ahead_;
  std::span<char> unused_;
  /// Null for a plain file.
  std::unique_ptr<Gzip> gzip_;
};

}  // namespace gpuassay::graph
