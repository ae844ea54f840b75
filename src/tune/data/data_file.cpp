#include "tune/data/data_file.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numeric>
#include <sstream>

#include "base/sizes.hpp"
#include "base/text.hpp"

namespace gpuassay::tune {
namespace {

constexpr std::uint64_t max_data_bytes = std::uint64_t{4} << 30;
constexpr std::size_t max_header_bytes = 65536;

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

class DataFile {
 public:
  DataFile(const base::Files& files, const std::filesystem::path& path, const Layout& layout)
      : stream_(files.open(path)), layout_(layout), data_bytes_(layout.bytes()), start_(take(8)) {
    const std::string extension = base::lower_case(path.extension().string());
    if (start_.starts_with("\x93NUMPY") && start_.size() == 8) {
      read_header();
    } else if (extension == ".npy" || extension == ".npz") {
      fail(start_.starts_with("PK") ? "this is a .npz archive; save the one array with numpy.save"
                                    : "not a .npy file");
    }
    if (std::max(data_bytes_, layout.bytes()) > max_data_bytes)
      fail("its data is over the limit of 4 GiB");
    if (const auto size = stream_.size())
      require_size(*size - stream_.bytes_read() + start_.size());
  }

  std::string read() {
    std::string data = std::move(start_);
    const std::size_t had = data.size();
    // One byte more shows a pipe that holds too much.
    data.resize(std::max(had, base::host_size(data_bytes_ + 1)));
    data.resize(had + stream_.read(std::span(data).subspan(had)));
    require_size(data.size());
    if (scalar_ == nullptr || (layout_.is_flat() && layout_.fields[0].scalar == scalar_))
      return data;
    return converted(data);
  }

 private:
  [[noreturn]] void fail(const std::string& cause) const {
    throw Error(ErrorCode::invalid_argument, fmt::format("{}: {}", stream_.name(), cause));
  }

  std::string take(std::size_t count) {
    std::string bytes(count, '\0');
    bytes.resize(stream_.read(bytes));
    return bytes;
  }

  void require_size(std::uint64_t found) const {
    if (found == data_bytes_) return;
    if (scalar_ != nullptr)
      fail(fmt::format("truncated or damaged: it has {} bytes of data, and its shape needs {}",
                       found, data_bytes_));
    fail(fmt::format("as a raw file it has {} bytes, and the spec asks for {} ({})", found,
                     data_bytes_, layout_.type->name));
  }

  void read_header() {
    const int version = static_cast<unsigned char>(std::exchange(start_, {})[6]);
    if (version < 1 || version > 3)
      fail(fmt::format("version {} of the .npy format is unknown", version));
    const std::string length_bytes = take(version == 1 ? 2 : 4);
    std::uint32_t length = 0;
    std::memcpy(&length, length_bytes.data(), length_bytes.size());
    if (length > max_header_bytes) fail("its header is over the limit of 64 KiB");
    const std::string header = take(length);
    if (header.empty() || header.size() < length) fail("truncated in its header");
    if (header.find('[') != std::string::npos)
      fail("it holds a structured array; save its bytes with .tofile, as a raw file");

    const auto dtype = entry(header, "descr", "'\"");
    const auto sides = entry(header, "shape", "()");
    if (!dtype || dtype->empty() || !sides) fail("its header is damaged");
    const std::vector<std::uint64_t> shape = numbers_in(*sides);
    if (header.find("True") != std::string::npos &&
        std::ranges::count_if(shape, [](std::uint64_t side) { return side > 1; }) > 1)
      fail("it is in Fortran order; save it with numpy.ascontiguousarray");
    read_type(*dtype, product(shape));
    require_shape(shape);
    data_bytes_ = layout_.scalars * scalar_->size;
  }

  void read_type(const std::string& dtype, double count) {
    const ScalarType& wanted = *layout_.fields[0].scalar;
    const auto found = std::ranges::find(scalar_types, dtype.substr(1), &ScalarType::dtype);
    if (found == scalar_types.end() || dtype[0] == '>') {
      fail(fmt::format("its type is '{}'{}, which cannot be read; save it with .astype('<{}')",
                       dtype, dtype[0] == '>' ? " (big-endian)" : "", wanted.dtype));
    }
    scalar_ = &*found;
    if (!layout_.is_flat() || scalar_ == &wanted) return;
    const auto same_bytes =
        count * static_cast<double>(scalar_->size) == static_cast<double>(layout_.bytes());
    // Integers and floats of one size may be meant as values or as bits.
    if (!same_bytes ||
        (scalar_->size == wanted.size && scalar_->is_integer() == wanted.is_integer()))
      return;
    fail(fmt::format(
        "its type is '{0}', and the buffer holds {1} in as many bytes; to keep the bits, save it "
        "with .view('<{2}') or give the buffer type = \"{3}\"{4}",
        dtype, wanted.name, wanted.dtype, scalar_->name,
        scalar_->size == wanted.size
            ? fmt::format(" and reinterpret = true; to convert the values, use .astype('<{}')",
                          wanted.dtype)
            : ""));
  }

  /// A file may spell out more dimensions than the spec does, such as the three of a vec3.
  void require_shape(const std::vector<std::uint64_t>& found) const {
    std::vector<std::uint64_t> wanted = layout_.shape;
    // A grey image has no dimension for its one channel.
    if (wanted.size() == found.size() + 1 && wanted.back() == 1) wanted.pop_back();
    const bool same_sides =
        wanted.size() < 2 ||
        (found.size() >= wanted.size() && std::equal(wanted.begin(), wanted.end(), found.begin()));
    if (same_sides && product(found) == static_cast<double>(layout_.scalars)) return;
    const bool counts_scalars = product(wanted) == static_cast<double>(layout_.scalars);
    fail(fmt::format("its shape is ({}), and the spec asks for ({}){}", fmt::join(found, ", "),
                     fmt::join(wanted, ", "),
                     counts_scalars
                         ? ""
                         : fmt::format(" elements, which are {} numbers in all", layout_.scalars)));
  }

  std::string converted(std::string_view data) const {
    std::string bytes(base::host_size(layout_.bytes()), '\0');
    for (const Field& field : layout_.fields) {
      for (std::uint64_t i = 0; i < field.count; ++i) {
        const auto [offset, ordinal] = field.place(i);
        const double value = scalar_->load(&data[ordinal * scalar_->size]);
        if (!field.scalar->holds(value) && (field.scalar->is_integer() || std::isfinite(value)))
          fail(fmt::format("{} is {}, which {} cannot hold", layout_.label(offset), value,
                           field.scalar->name));
        field.scalar->store(&bytes[offset], value);
      }
    }
    return bytes;
  }

  base::InputStream stream_;
  const Layout& layout_;
  std::uint64_t data_bytes_;
  /// The bytes of data that have been read already.
  std::string start_;
  /// The type of a .npy file's numbers. Null for a raw file.
  const ScalarType* scalar_ = nullptr;
};

}  // namespace

void require_data_file(const base::Files& files, const std::filesystem::path& path,
                       const Layout& layout) {
  [[maybe_unused]] const DataFile checked(files, path, layout);
}

std::string read_data_file(const base::Files& files, const std::filesystem::path& path,
                           const Layout& layout) {
  return DataFile(files, path, layout).read();
}

}  // namespace gpuassay::tune
