#pragma once

#include <unistd.h>

#include <string_view>

namespace gpuassay::native {

/// Owns a file descriptor, and closes it on destruction.
class Descriptor {
 public:
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() {
    if (number_ >= 0) close(number_);
  }

  int number() const { return number_; }

  bool write_all(std::string_view bytes) const {
    while (!bytes.empty()) {
      const ssize_t written = write(number_, bytes.data(), bytes.size());
      if (written < 0) return false;
      bytes.remove_prefix(written);
    }
    return true;
  }

 private:
  int number_;
};

}  // namespace gpuassay::native
