// top_k, argmin and argmax.
#include "properties.hpp"

namespace gpuassay::test {
namespace {

/// `find` makes the call, with the options that it is given.
template <class T, class Find>
void ranks_match_host(const Context& context, std::size_t size, std::size_t k, bool smallest,
                      const Find& find) {
  // The masks make ties, and keys that are the best or the worst of their type.
  const std::uint32_t mask = *rc::gen::element(~0U, ~0U, 0x80000003U, 0xff00U, 0U);
  const std::uint32_t flip = *rc::gen::element(0U, ~0U, 0x7fffffffU);
  auto values = any_values<T>(
      size, [&](std::uint32_t bits) { return std::bit_cast<T>((bits & mask) ^ flip); });
  if (any_from(0, 4) == 0) std::ranges::sort(values, {}, rank_of<T>);
  const AnyLength length(context, size);

  Words order(length.used);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::partial_sort(
      order, order.begin() + std::ssize(std::span(order).first(std::min(k, length.used))), {},
      [&](std::uint32_t i) {
        return std::pair(smallest ? rank_of(values[i]) : ~rank_of(values[i]), i);
      });
  order.resize(k, no_index);
  std::vector<T> expected(k);
  std::ranges::transform(order, expected.begin(),
                         [&](std::uint32_t i) { return i == no_index ? T{} : values[i]; });

  const Guarded best(context, std::vector<T>(k, 99));
  const Guarded indices(context, Words(k, 99));
  find(Guarded(context, values).buffer(), Ranked<T>{best.buffer(), indices.buffer()},
       length.option);
  RC_ASSERT(same_bits(indices.read(), order));
  RC_ASSERT(same_bits(best.read(), expected));
}

template <class T>
void top_k_matches_host(const Context& context, std::size_t size, std::size_t k) {
  const bool smallest = any_flag();
  ranks_match_host<T>(context, size, k, smallest,
                      [&](const Buffer<T>& input, const Ranked<T>& output, const Length& length) {
                        top_k(context, input, k, {smallest, output, length});
                      });
}

class TopK : public OnBackend {};
GPUASSAY_ON_BACKENDS(TopK);

TEST_P(TopK, MatchesTheHost) {
  const Context context(options());
  const auto any_k = [] { return *rc::gen::element<std::size_t>(0, 1, 2, 33, 100, 255, 256); };
  holds(25, [&] { top_k_matches_host<float>(context, any_length(), any_k()); });
  holds(10, [&] { top_k_matches_host<std::int32_t>(context, any_length(), any_k()); });
  holds(10, [&] { top_k_matches_host<std::uint32_t>(context, any_length(300000), any_k()); });
}

TEST_P(TopK, MatchesTheHostForALargeK) {
  const Context context(options());
  holds(20, [&] {
    top_k_matches_host<float>(context, any_length(),
                              *rc::gen::element<std::size_t>(257, 1000, 5000));
  });
  holds(3, [&] { top_k_matches_host<float>(context, 300000, 257); });
}

TEST_P(TopK, ArgminAndArgmaxMatchTheHost) {
  const Context context(options());
  holds(25, [&] {
    const bool smallest = any_flag();
    ranks_match_host<float>(
        context, any_length(), 1, smallest,
        [&](const Buffer<float>& input, const Ranked<float>& output, const Length& length) {
          (smallest ? argmin<float> : argmax<float>)(context, input, {output, length});
        });
  });
}

}  // namespace
}  // namespace gpuassay::test
