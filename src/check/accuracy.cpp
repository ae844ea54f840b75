// Measures the error of each builtin and conversion, and compares it with what the WGSL
// specification allows. Errors are given in ULP, units in the last place.
#include "bench/arithmetic/accuracy.hpp"

#include <fmt/format.h>

#include <cctype>
#include <numbers>
#include <regex>
#include <stdexcept>

#include "base/half.hpp"
#include "base/parallel.hpp"
#include "check/builtins.hpp"
#include "check/tools.hpp"

namespace gpuassay::checks {
namespace {

using bench::f16_format;
using bench::f32_format;
using bench::FloatFormat;
using bench::Interval;
using Numbers = std::vector<double>;

constexpr std::size_t input_count = 1 << 20;

/// Rounds `value` to the format. A value below the smallest normal number becomes zero.
double nearest(const FloatFormat& format, double value) {
  const double step = format.ulp(value);
  return std::abs(value) < std::ldexp(1, format.min_exponent) ? 0
                                                              : std::nearbyint(value / step) * step;
}

Numbers edges_of(const FloatFormat& format, Interval range) {
  Numbers edges;
  for (const double size : {0.0, 0.5, 1.0, 2.0, std::numbers::pi / 2,
                            std::ldexp(1, format.min_exponent), -range.low, range.high}) {
    for (const int steps : {-1, 0, 1}) {
      const double value = nearest(format, size + steps * format.ulp(size));
      edges.insert(edges.end(), {value, -value});
    }
  }
  std::erase_if(edges, [&](double value) { return !range.contains(value); });
  return edges;
}

/// Draws a random number in `range`. A third of the draws are uniform over the bit patterns, a
/// third are uniform over the range, and a third are within a few powers of two of 1.
double draw(const FloatFormat& format, Interval range, std::mt19937_64& random) {
  while (range.low < range.high) {
    const std::uint64_t bits = random();
    const double fraction = static_cast<double>(bits >> 11) * 0x1p-53;
    const int span = bits % 3 == 0 ? -format.min_exponent : 4;
    const double scattered = std::ldexp((bits & 4) != 0 ? 1 + fraction : -1 - fraction,
                                        static_cast<int>(random() % (2 * span + 2)) - span);
    const double value = nearest(
        format, bits % 3 == 1 ? range.low + fraction * (range.high - range.low) : scattered);
    if (range.contains(value)) return value;
  }
  return 0;
}

/// Returns the operands to test: all pairs of edge values, and then seeded random inputs. An f16
/// function of one operand is tested on every normal half in its domain, and zero, instead.
std::pair<Numbers, Numbers> inputs_of(const FloatFormat& format, const Builtin& builtin) {
  Numbers x;
  Numbers y;
  const bool unary = builtin.y.low == builtin.y.high;
  if (format.precision == 11 && unary) {
    for (int bits = 0; bits < 65536; ++bits) {
      const double value = base::from_half(static_cast<std::uint16_t>(bits));
      if (builtin.x.contains(value) && nearest(format, value) == value) x.push_back(value);
    }
    return {x, Numbers(x.size())};
  }
  for (const double b : unary ? Numbers{0} : edges_of(format, builtin.y)) {
    for (const double a : edges_of(format, builtin.x)) {
      x.push_back(a);
      y.push_back(b);
    }
  }
  std::mt19937_64 random(7);
  for (const std::size_t total = x.size() + input_count; x.size() < total;) {
    const double a = draw(format, builtin.x, random);
    const double b = draw(format, builtin.y, random);
    if (!unary && !(std::abs(builtin.exact(a, b)) < format.largest)) continue;
    x.push_back(a);
    y.push_back(b);
  }
  return {x, y};
}

struct Tally {
  std::int64_t inputs = 0;
  std::int64_t outside = 0;
  /// Results that are not merely imprecise: unwritten, not finite, or wrong in their leading
  /// digits.
  std::int64_t gross = 0;
  double ulps = 0;
  double absolute = 0;
  /// `worst` is the index of the worst result, and `rank` is how results are compared: first by
  /// being out of bounds, then by error in ULP, and then by absolute error.
  std::tuple<bool, double, double> rank{false, -1, 0};
  std::size_t worst = 0;

  void add(const Tally& other) {
    inputs += other.inputs;
    outside += other.outside;
    gross += other.gross;
    ulps = std::max(ulps, other.ulps);
    absolute = std::max(absolute, other.absolute);
    if (other.inputs > 0 && other.rank > rank)
      std::tie(rank, worst) = std::tie(other.rank, other.worst);
  }
};

Tally tally_one(const FloatFormat& format, const Builtin& builtin, double x, double y,
                double found) {
  Interval allowed;
  try {
    allowed = builtin.allowed({x, x}, {y, y});
  } catch (const std::logic_error&) {
    return {};
  }
  const double exact = builtin.exact(x, y);
  const double error = std::isfinite(found) ? std::abs(found - exact) : INFINITY;
  const bool outside = !allowed.contains(found);
  const bool absolute = builtin.absolute_within.contains(x);
  const bool flushed = found == 0 && !outside;
  Tally tally{.inputs = 1,
              .outside = outside ? 1 : 0,
              .gross = outside && error > std::max(1.0, std::abs(exact)) *
                                              std::ldexp(1, -format.precision / 2)
                           ? 1
                           : 0,
              .ulps = absolute || flushed ? 0 : error / format.ulp(exact),
              .absolute = absolute ? error : 0};
  tally.rank = {outside, tally.ulps, tally.absolute};
  return tally;
}

template <class One>
Tally tally_all(std::size_t count, const One& one) {
  std::vector<Tally> parts(base::thread_count());
  const auto start_of = [&](std::uint64_t part) {
    return base::host_size(count * part / parts.size());
  };
  base::parallel_for(parts.size(), [&](std::size_t part) {
    Tally tally;
    for (std::size_t i = start_of(part), end = start_of(part + 1); i < end; ++i) {
      Tally next = one(i);
      next.worst = i;
      tally.add(next);
    }
    parts[part] = tally;
  });
  Tally total;
  for (const Tally& part : parts) total.add(part);
  return total;
}

/// How a builtin's operands reach the device and its result comes back.
struct Trial {
  std::string id;
  Builtin builtin;
  FloatFormat operands;
  FloatFormat result;
  /// The WGSL to evaluate, including any conversions of the operands.
  std::string expression;
  /// Set if the library's own kernels use the operation. A result out of bounds is then a failure,
  /// not just a deviation.
  bool relied_on = true;
  /// Set if the operand is an integer. It is drawn as a float, and truncated.
  bool takes_integer = false;
};

bool uses_f16(const Trial& trial) { return trial.expression.find("f16") != std::string::npos; }

Check measure_error(const gpu::Device& device, const Trial& trial) {
  const Builtin& builtin = trial.builtin;
  std::pair<Numbers, Numbers> inputs = inputs_of(trial.operands, builtin);
  Numbers& x = inputs.first;
  const Numbers& y = inputs.second;
  Words a(x.size());
  Words b(x.size());
  for (std::size_t i = 0; i < x.size(); ++i) {
    const auto whole = trial.takes_integer ? static_cast<std::int64_t>(x[i]) : 0;
    if (trial.takes_integer) x[i] = static_cast<double>(whole);
    a[i] = trial.takes_integer ? static_cast<std::uint32_t>(whole) : bits_of(x[i]);
  }
  std::ranges::transform(y, b.begin(), bits_of);
  const Words found = evaluate(device, trial.id, trial.expression, a, b,
                               trial.result.precision == 11 && uses_f16(trial));
  const Tally tally = tally_all(x.size(), [&](std::size_t i) {
    return tally_one(trial.result, builtin, x[i], y[i], std::bit_cast<float>(found[i]));
  });

  const std::size_t at = tally.worst;
  const std::string worst =
      fmt::format("x = {:.{}g}", x[at], trial.takes_integer ? 10 : 9) +
      (builtin.y.low < builtin.y.high ? fmt::format(", y = {:.9g}", y[at]) : "");
  const bool mixed = tally.ulps > 0 && tally.absolute > 0;
  Check check{.expected = "bound: " + builtin.bound,
              .brief = tally.absolute > 0 && !mixed ? fmt::format("{:.2g}", tally.absolute)
                                                    : fmt::format("{:.3g} ULP", tally.ulps),
              .measurements = {{{"inputs", tally.inputs},
                                {"outside", tally.outside},
                                {"ulp", tally.ulps},
                                {"absolute", tally.absolute},
                                {"worst_x", x[at]},
                                {"worst_y", y[at]}}}};
  check.found =
      fmt::format("{} at {}{}; bound: {}", check.brief, worst,
                  mixed ? fmt::format(", and {:.2g} near 1", tally.absolute) : "", builtin.bound);
  if (tally.outside == 0) return check;
  check.status = tally.gross > 0 || trial.relied_on ? Verdict::fail : Verdict::deviation;
  const Interval allowed = builtin.allowed({x[at], x[at]}, {y[at], y[at]});
  check.expected =
      fmt::format("from {:.9g} to {:.9g} ({})", allowed.low, allowed.high, check.expected);
  check.found = fmt::format(
      "{} of {} results are out of bounds; {} {} at {}", tally.outside, tally.inputs, builtin.wgsl,
      found[at] == gpu::poison ? "was never written"
                               : fmt::format("gave {:.9g}", std::bit_cast<float>(found[at])),
      worst);
  return check;
}

Trial conversion(const std::string& id, const std::string& expression, const FloatFormat& from,
                 const FloatFormat& to, Interval range, bool truncates = false) {
  const auto exact = [=](double x, double) { return truncates ? std::trunc(x) : x; };
  return {id,
          {id, expression, exact,
           [=](Interval x, Interval) { return to.round({exact(x.low, 0), exact(x.low, 0)}); },
           truncates && to.precision >= from.precision ? "exact" : "under 1 ULP", range},
          from,
          to,
          expression};
}

std::vector<Trial> trials() {
  std::vector<Trial> all;
  for (const FloatFormat& format : {f32_format, f16_format}) {
    const bool half = format.precision == 11;
    for (const Builtin& builtin : builtins(format)) {
      std::string id = (half ? "f16-" : "f32-") + builtin.name;
      std::ranges::transform(id, id.begin(), [](unsigned char letter) {
        return static_cast<char>(std::tolower(letter));
      });
      std::string expression = builtin.wgsl;
      if (half) expression = std::regex_replace(expression, std::regex(R"(\b[xy]\b)"), "f16($&)");
      all.push_back({id, builtin, format, format, expression, id == "f32-div" || id == "f32-sqrt"});
    }
  }
  // An integer operand is drawn as a float with 33 bits of precision, and truncated. Adding b,
  // which is 0, keeps a compiler from dropping a pair of conversions.
  const Interval halves{-f16_format.largest, f16_format.largest};
  const auto from_integer = [&](const std::string& id, const std::string& expression,
                                const FloatFormat& to, Interval range) {
    Trial trial = conversion(id, expression, {33, -32, 0x1p33}, to, range, true);
    trial.takes_integer = true;
    return trial;
  };
  all.insert(
      all.end(),
      {from_integer("i32-to-f32", "f32(bitcast<i32>(a))", f32_format, {-0x1p31, 0x1p31 - 1}),
       from_integer("u32-to-f32", "f32(a)", f32_format, {0, 0x1p32 - 1}),
       from_integer("i32-to-f16", "f16(bitcast<i32>(a))", f16_format, halves),
       conversion("f32-to-i32", "f32(i32(x) + bitcast<i32>(b))", f32_format, f32_format,
                  {-0x1p31, 0x1p31 - 128}, true),
       conversion("f32-to-u32", "f32(u32(x) + b)", f32_format, f32_format, {0, 0x1p32 - 256}, true),
       conversion("f16-to-i32", "f32(i32(f16(x)) + bitcast<i32>(b))", f16_format, f32_format,
                  halves, true),
       conversion("f32-to-f16", "f16(x)", f32_format, f16_format, halves),
       conversion("f32-pack-half", "unpack2x16float(pack2x16float(vec2(x, y)) + b).x", f32_format,
                  f16_format, halves)});
  return all;
}

}  // namespace

std::vector<Definition> accuracy_checks() {
  std::vector<Definition> all;
  for (const Trial& trial : trials()) {
    all.push_back({trial.id, "accuracy",
                   fmt::format("{} is less accurate here than WGSL promises. Allow for that, or "
                               "compute it another way.",
                               trial.builtin.wgsl),
                   [=](const gpu::Device& device) { return measure_error(device, trial); },
                   uses_f16(trial) ? std::vector{Feature::f16} : std::vector<Feature>{},
                   // A runtime hands each of these operations to the driver as it is.
                   Culprit::driver});
  }
  return all;
}

}  // namespace gpuassay::checks
