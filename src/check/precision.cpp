// Compares the library's matrix product with the host's product in double precision.
#include <fmt/format.h>

#include <cmath>

#include "base/half.hpp"
#include "bench/arithmetic/accuracy.hpp"
#include "check/rgba8.wgsl.hpp"
#include "check/tools.hpp"

namespace gpuassay::checks {
namespace {

using Floats = std::vector<float>;
enum class Storage { f32, f16, rgba8 };

constexpr std::uint32_t texture_side = 512;

/// Returns seeded random values from `low` up to, but not including, 10. For f16 storage each value
/// is an exact half and is not subnormal, since a device may flush subnormal numbers to zero.
Floats seeded(std::size_t count, std::uint32_t seed, double low, Storage storage) {
  Floats values;
  for (const std::uint32_t bits : random_words(count, seed, 1 << 23)) {
    double value = low + (10 - low) * bits * 0x1p-23;
    if (storage == Storage::f16)
      value = std::abs(value) < 0x1p-14 ? 0 : base::from_half(base::to_half(std::min(value, 9.99)));
    values.push_back(static_cast<float>(value));
  }
  return values;
}

/// Copies `floats` into a texture and back out, and returns the copy. Sets `failure` unless the
/// copy is the same bit for bit.
gpu::Bytes through_texture(const gpu::Device& device, const gpu::Bytes& floats,
                           std::optional<Check>& failure) {
  const gpu::Texture texture =
      device.make_texture({.format = gpu::texel_format("rgba8unorm"),
                           .size = {texture_side, texture_side, 1},
                           .writable = true},
                          poisoned(device, std::uint64_t{texture_side} * texture_side));
  const gpu::Bytes copy = poisoned(device, floats.size / 4);
  for (const bool stores : {true, false}) {
    device.submit({device.prepare({wgsl::rgba8, {{"stores", stores}, {"side", texture_side}}}, {},
                                  {stores ? floats : copy}, base::divide_up(floats.size / 4, 64),
                                  {texture})});
  }
  if (!failure)
    failure = difference("a matrix that went through the texture", device.download(copy),
                         device.download(floats));
  return copy;
}

Floats device_product(const gpu::Device& device, const Floats& a, const Floats& b,
                      MatmulShape shape, Storage storage, std::optional<Check>& failure) {
  const std::size_t count = std::size_t{shape.m} * shape.n;
  if (storage != Storage::f16) {
    const auto carried = [&](const gpu::Bytes& floats) {
      return storage == Storage::rgba8 ? through_texture(device, floats, failure) : floats;
    };
    const gpu::Bytes output = poisoned(device, count);
    submit(device,
           detail::Matmul{detail::Operands::f32, shape, carried(device.upload(a)),
                          carried(device.upload(b))},
           output);
    return device.download<float>(carried(output));
  }
  const auto halves = [&](const Floats& floats) {
    std::vector<std::uint16_t> bits(floats.size());
    std::ranges::transform(floats, bits.begin(), base::to_half);
    return device.upload(bits);
  };
  const gpu::Bytes output = halves(Floats(count, NAN));
  submit(device,
         detail::Matmul{.operands = detail::Operands::f16,
                        .shape = shape,
                        .a = halves(a),
                        .b = halves(b),
                        .half_output = true},
         output);
  Floats product;
  for (const std::uint16_t bits : device.download<std::uint16_t>(output))
    product.push_back(static_cast<float>(base::from_half(bits)));
  return product;
}

/// Adds the largest errors over all elements to `row`.
void add_errors(measure::Fields& row, const std::string& prefix, const Floats& found,
                const std::vector<double>& exact, const bench::FloatFormat& format) {
  double absolute = 0;
  double relative = 0;
  double ulps = 0;
  for (std::size_t i = 0; i < found.size(); ++i) {
    const double error = std::abs(found[i] - exact[i]);
    absolute = std::max(absolute, error);
    if (exact[i] != 0) relative = std::max(relative, error / std::abs(exact[i]));
    ulps = std::max(ulps, error / format.ulp(exact[i]));
  }
  row.insert(
      {{prefix + "absolute", absolute}, {prefix + "relative", relative}, {prefix + "ulp", ulps}});
}

measure::Fields one_case(const gpu::Device& device, Storage storage, MatmulShape shape,
                         bool is_signed, std::optional<Check>& failure) {
  Floats a = seeded(std::size_t{shape.m} * shape.k, 1, is_signed ? -10 : 0, storage);
  Floats b = seeded(std::size_t{shape.k} * shape.n, 2, is_signed ? -10 : 0, storage);
  const Floats found = device_product(device, a, b, shape, storage, failure);
  const std::vector<double> exact = host_product<double>(a, b, shape);
  const std::string name = fmt::format("{}x{}x{}", shape.m, shape.n, shape.k);
  measure::Fields row{{"shape", name},
                      {"inputs", std::string(is_signed ? "[-10, 10)" : "[0, 10)")}};
  add_errors(row, "", found, exact,
             storage == Storage::f16 ? bench::f16_format : bench::f32_format);
  if (storage == Storage::f32)
    add_errors(row, "host_", host_product<float>(a, b, shape), exact, bench::f32_format);

  // In any order of summing, a term is rounded at most k times, and WGSL lets each rounding go up
  // or down. A half is rounded once more, or flushed to zero.
  for (Floats* matrix : {&a, &b})
    std::ranges::transform(*matrix, matrix->begin(), [](float value) { return std::abs(value); });
  const std::vector<double> sizes = is_signed ? host_product<double>(a, b, shape) : exact;
  const double growth = std::pow(1 + 0x1p-23, shape.k) - 1;
  double largest = 0;
  for (std::size_t i = 0; i < found.size(); ++i) {
    double bound = growth * sizes[i];
    if (storage == Storage::f16)
      bound += std::max(0x1p-14, bench::f16_format.ulp(std::abs(exact[i]) + bound));
    largest = std::max(largest, bound);
    if (failure || std::abs(found[i] - exact[i]) <= bound) continue;
    failure = {Verdict::fail,
               fmt::format("element {} of the {} product {}", i, name,
                           bits_of(found[i]) == gpu::poison ? "was never written"
                                                            : fmt::format("is {}", found[i])),
               fmt::format("{:.9g}, within {:.2g}", exact[i], bound)};
  }
  row["bound"] = largest;
  return row;
}

Definition precision(const std::string& id, Storage storage, std::string meaning) {
  return {id, "precision", std::move(meaning), [=](const gpu::Device& device) {
            std::optional<Check> failure;
            std::vector<measure::Fields> rows;
            for (const MatmulShape shape : {MatmulShape{512, 512, 512},
                                            {10, 512, 512},
                                            {512, 10, 512},
                                            {512, 512, 10},
                                            {131, 67, 259}}) {
              for (const bool is_signed : {false, true})
                rows.push_back(one_case(device, storage, shape, is_signed, failure));
            }
            const double error = measure::number(rows.front(), "absolute");
            Check check = failure.value_or(
                Check{.found = fmt::format("off by up to {:.2g} at 512x512x512; {:.2g} is allowed",
                                           error, measure::number(rows.front(), "bound")),
                      .expected = "every element within the bound that rounding gives",
                      .brief = fmt::format("{:.2g}", error)});
            check.measurements = rows;
            return check;
          }};
}

}  // namespace

std::vector<Definition> precision_checks() {
  return {precision("matmul-f32", Storage::f32,
                    "Sums in f32 are further off than rounding can explain."),
          precision("matmul-f16", Storage::f16,
                    "Data stored as halves is further off than rounding can explain."),
          precision("matmul-rgba8", Storage::rgba8,
                    "Floats that are packed into RGBA8 textures cannot be trusted.")};
}

}  // namespace gpuassay::checks
