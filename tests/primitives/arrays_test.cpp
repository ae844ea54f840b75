// Moving elements, the arithmetic on vectors, and halves.
#include "properties.hpp"

namespace gpuassay::test {
namespace {

using Triple = std::array<std::uint32_t, 3>;

template <class T>
std::vector<T> any_elements(std::size_t count) {
  const Words words = any_words(count * sizeof(T) / 4 + 1);
  std::vector<T> elements(count);
  const auto bytes = std::as_writable_bytes(std::span(elements));
  std::copy_n(std::as_bytes(std::span(words)).begin(), bytes.size(), bytes.begin());
  return elements;
}

template <class T>
void moves_match_host(const Context& context) {
  const std::size_t size = any_length(3000);
  const Guarded<T> first(context, std::vector<T>(size));
  const Guarded<T> second(context, std::vector<T>(size));

  std::vector<T> values = any_elements<T>(size);
  context.write(first.buffer(), values);
  RC_ASSERT(same_bits(first.read(), values));
  copy(context, first.buffer(), second.buffer());
  RC_ASSERT(same_bits(second.read(), values));

  const std::size_t half = size / 2;
  copy(context, second.buffer().slice(0, half), second.buffer().slice(size - half, half));
  std::ranges::copy(std::span(values).first(half), std::span(values).last(half).begin());
  std::vector<T> found(size);
  context.download_into(second.buffer(), found);
  RC_ASSERT(same_bits(found, values));

  const T value = any_elements<T>(1).front();
  fill(context, first.buffer(), value);
  RC_ASSERT(same_bits(first.read(), std::vector(size, value)));
}

template <class T>
void indexing_matches_host(const Context& context) {
  const std::vector<T> table = any_elements<T>(any_length(3000));
  // The indices are distinct, and some are past the end.
  Words indices(any_length(4000));
  std::iota(indices.begin(), indices.end(), 0);
  std::ranges::shuffle(indices, std::mt19937(any_from(0, 99)));
  if (!indices.empty() && any_flag()) indices.front() = no_index;
  const AnyLength length(context, indices.size());
  const std::vector<T> listed = any_elements<T>(indices.size());
  std::vector<T> gathered = listed;
  std::vector<T> scattered = table;
  for (std::size_t i = 0; i < length.used; ++i) {
    gathered[i] = indices[i] < table.size() ? table[indices[i]] : T{};
    if (indices[i] < table.size()) scattered[indices[i]] = listed[i];
  }

  const Guarded output(context, listed);
  const Guarded target(context, table);
  const auto device_indices = Guarded(context, indices).buffer();
  gather(context, target.buffer(), device_indices, {output.buffer(), length.option});
  scatter(context, Guarded(context, listed).buffer(), device_indices, target.buffer(),
          {length.option});
  RC_ASSERT(same_bits(output.read(), gathered));
  RC_ASSERT(same_bits(target.read(), scattered));
}

void vectors_match_host(const Context& context) {
  const Floats x = any_floats(any_length());
  Floats y = any_floats(x.size());
  const AnyLength length(context, x.size());
  const auto device_x = Guarded(context, x).buffer();
  const Guarded device_y(context, y);
  const auto product = dot(context, device_x, device_y.buffer(), {.length = length.option});
  const auto used = std::span(x).first(length.used);
  RC_ASSERT(context.download(product).front() ==
            std::inner_product(used.begin(), used.end(), y.begin(), 0.0F));

  AxpyOptions options{.length = length.option};
  if (any_flag()) options.factor = Guarded(context, Floats{-3}).buffer();
  axpy(context, 0.5F, device_x, device_y.buffer(), options);
  for (std::size_t i = 0; i < length.used; ++i) y[i] += (options.factor ? -1.5F : 0.5F) * x[i];
  RC_ASSERT(std::ranges::equal(device_y.read(), y));
}

class Arrays : public OnBackend {};
GPUASSAY_ON_BACKENDS(Arrays);

TEST_P(Arrays, WriteFillCopyAndDownloadAnySlice) {
  const Context context(options());
  holds(20, [&] { moves_match_host<std::uint32_t>(context); });
  holds(40, [&] { moves_match_host<std::int8_t>(context); });
  holds(20, [&] { moves_match_host<Half>(context); });
  holds(20, [&] { moves_match_host<Triple>(context); });
}

TEST_P(Arrays, GatherAndScatterMatchTheHost) {
  const Context context(options());
  holds(30, [&] { indexing_matches_host<std::uint32_t>(context); });
  holds(30, [&] { indexing_matches_host<Triple>(context); });
}

TEST_P(Arrays, DotAndAxpyMatchTheHost) {
  const Context context(options());
  holds(40, [&] { vectors_match_host(context); });
}

TEST(Writes, TakeEffectBetweenSubmits) {
  const Context context;
  const auto words = context.upload(Words{1, 2});
  const auto before = reduce(context, words);
  Batch batch(context);
  const auto after = reduce(batch, words);
  context.write(words, Words{10, 20});
  batch.submit();
  EXPECT_EQ(context.download(before), Words{3});
  EXPECT_EQ(context.download(after), Words{30});
}

TEST(Moves, RefuseUnequalLengthsAndOverlap) {
  const Context context;
  const auto four = context.allocate<float>(4);
  Floats three(3);
  const auto invalid = [](const char* text) { return throws(ErrorCode::invalid_argument, text); };
  EXPECT_THAT([&] { context.write(four, three); }, invalid("16 bytes on the device and 12"));
  EXPECT_THAT([&] { context.download_into(four, three); },
              invalid("16 bytes on the device and 12"));
  EXPECT_THAT([&] { copy(context, four, context.upload(three)); },
              invalid("has 3 elements and needs 4"));
  EXPECT_THAT([&] { copy(context, four.slice(0, 3), four.slice(1, 3)); }, invalid("overlaps"));
  EXPECT_THAT([&] { dot(context, four, context.upload(three)); }, invalid("dot: y has 3 elements"));
}

TEST(Halves, RoundToTheNearestAndComeBackExactly) {
  for (std::uint32_t bits = 0; bits < 0x10000; ++bits) {
    const float value = to_float({static_cast<std::uint16_t>(bits)});
    ASSERT_EQ(std::isnan(value), (bits & 0x7fff) > 0x7c00);
    ASSERT_TRUE(std::isnan(value) || to_half(value).bits == bits);
  }
  EXPECT_EQ(to_float({0x3555}), 0.333251953125F);
  EXPECT_EQ(to_float(to_half(2049)), 2048);
  EXPECT_EQ(to_float(to_half(2051)), 2052);
  EXPECT_EQ(to_float(to_half(-65520)), -INFINITY);
  EXPECT_TRUE(std::isnan(to_float(to_half(NAN))));
}

}  // namespace
}  // namespace gpuassay::test
