#pragma once

#include <string>
#include <vector>

namespace gpuassay::test {

template <class T>
std::string bytes_of(const std::vector<T>& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

/// A .npy file. `shape` is written without its parentheses.
inline std::string npy(const std::string& dtype, const std::string& shape,
                       const std::string& data) {
  std::string header =
      "{'descr': '" + dtype + "', 'fortran_order': False, 'shape': (" + shape + "), }";
  header.resize(117, ' ');
  return std::string("\x93NUMPY\x01\x00\x76\x00", 10) + header + "\n" + data;
}

}  // namespace gpuassay::test
