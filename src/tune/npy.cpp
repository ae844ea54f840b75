#include "tune/npy.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstring>
#include <numeric>
#include <sstream>

#include "gpuassay/error.hpp"

namespace gpuassay::tune {
namespace {

/// The value of `key` in a .npy header: the text between the next two characters from `marks`.
std::optional<std::string> entry(std::string_view header, std::string_view key,
                                 std::string_view marks) {
  const std::size_t open = header.find_first_of(marks, header.find(':', header.find(key)));
  if (open == std::string_view::npos) return std::nullopt;
  return std::string(header.substr(open + 1, header.find_first_of(marks, open + 1) - open - 1));
}

std::vector<std::uint64_t> numbers_in(std::string text) {
  std::ranges::replace(text, ',', ' ');
  std::istringstream stream(text);
  return {std::istream_iterator<std::uint64_t>(stream), {}};
}

double product(const std::vector<std::uint64_t>& shape) {
  return std::accumulate(shape.begin(), shape.end(), 1.0, [](double all, std::uint64_t side) {
    return all * static_cast<double>(side);
  });
}

}  // namespace

std::string read_npy(const base::Files& files, const std::filesystem::path& path,
                     const ScalarType& type, const std::vector<std::uint64_t>& shape) {
  const auto refusal = [&](const std::string& cause) {
    return Error(ErrorCode::invalid_argument, fmt::format("{}: {}", path.string(), cause));
  };
  std::string file = files.read(path, (std::uint64_t{4} << 30) + 65536);
  if (file.starts_with("PK"))
    throw refusal("this is a .npz archive; save the one array with numpy.save");
  if (!file.starts_with("\x93NUMPY") || file.size() < 12) throw refusal("not a .npy file");
  if (file[6] < 1 || file[6] > 3)
    throw refusal(fmt::format("version {} of the .npy format is unknown", int{file[6]}));
  const std::size_t width = file[6] == 1 ? 2 : 4;
  std::uint32_t length = 0;
  std::memcpy(&length, &file[8], width);
  const std::size_t start = 8 + width + length;
  if (start > file.size()) throw refusal("truncated in its header");

  const std::string_view header = std::string_view(file).substr(8 + width, length);
  const auto dtype = entry(header, "descr", "'\"");
  const auto sides = entry(header, "shape", "()");
  if (!dtype || !sides) throw refusal("its header is damaged");
  const std::string expected_dtype = fmt::format("<{}", type.dtype);
  if (*dtype != expected_dtype) {
    throw refusal(fmt::format("its type is '{}'{}, and {} needs '{}'; save it with .astype('{}')",
                              *dtype, dtype->starts_with('>') ? " (big-endian)" : "", type.name,
                              expected_dtype, expected_dtype));
  }
  const std::vector<std::uint64_t> found = numbers_in(*sides);
  if (header.find("True") != std::string_view::npos &&
      std::ranges::count_if(found, [](std::uint64_t side) { return side > 1; }) > 1) {
    throw refusal("it is in Fortran order; save it with numpy.ascontiguousarray");
  }
  if (shape.size() > 1 ? found != shape : product(found) != product(shape)) {
    throw refusal(fmt::format("its shape is ({}), and the spec asks for ({})",
                              fmt::join(found, ", "), fmt::join(shape, ", ")));
  }
  file.erase(0, start);
  if (const double bytes = product(shape) * static_cast<double>(type.size);
      static_cast<double>(file.size()) != bytes) {
    throw refusal(
        fmt::format("truncated or damaged: it has {} bytes of data, and its shape needs {:.0f}",
                    file.size(), bytes));
  }
  return file;
}

}  // namespace gpuassay::tune
