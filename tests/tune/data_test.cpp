// Data files, and the comparison with a right answer.
#include <gmock/gmock.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <random>

#include "gpuassay/error.hpp"
#include "support/data_files.hpp"
#include "support/folder.hpp"
#include "tune/data/comparison.hpp"
#include "tune/data/data_file.hpp"

namespace gpuassay::tune {
namespace {

using test::bytes_of;
using test::npy;
using testing::HasSubstr;
using testing::Optional;
using testing::ThrowsMessage;
using Floats = std::vector<float>;

Layout layout_for(const std::string& type) {
  const reflect::Module module(
      reflect::Source::of({"", "alias T = " + type + "; struct Hit { score: f32, index: u32 }"}));
  reflect::Constants constants(module);
  return Layout(reflect::Types(constants).of(module.find("T")->type));
}

Layout flat(const char* scalar, const std::vector<std::uint64_t>& shape) {
  return Layout::flat(*scalar_type(scalar), shape);
}

std::string contents(const std::string& file, const Layout& layout,
                     const std::string& name = "x.npy") {
  return read_data_file(base::Files({{name, file}}), name, layout);
}

TEST(DataFile, NumbersAreConvertedToTheBuffersType) {
  EXPECT_EQ(contents(npy("<f8", "2,", bytes_of<double>({0.1, -2})), flat("f32", {2})),
            bytes_of(Floats{0.1F, -2}));
  EXPECT_EQ(contents(npy("<i8", "1, 2", bytes_of<std::int64_t>({7, 4000000000})), flat("u32", {2})),
            bytes_of<std::uint32_t>({7, 4000000000}));
  EXPECT_EQ(contents(npy("|u1", "2,", "\x01\xff"), flat("f32", {2})), bytes_of(Floats{1, 255}));
  EXPECT_EQ(contents(npy("|i1", "3,", "\x01\xff\x80"), flat("i8", {3})), "\x01\xff\x80");
  EXPECT_EQ(contents(npy("<f8", "2, 3", bytes_of<double>({1, 2, 3, 4, 5, 6})),
                     layout_for("array<vec3f, 2>")),
            bytes_of(Floats{1, 2, 3, 0, 4, 5, 6, 0}));
  EXPECT_EQ(contents(npy("<f8", "1, 2", bytes_of<double>({0.5, 3})), layout_for("array<Hit, 1>")),
            bytes_of(Floats{0.5}) + bytes_of<std::uint32_t>({3}));
}

TEST(DataFile, RawBytesAreTakenAsTheyAre) {
  EXPECT_EQ(contents("abc", flat("u8", {3}), "x.bin"), "abc");
  EXPECT_EQ(contents("PKabcdefghijklmn", layout_for("array<Hit, 2>"), "x.raw"), "PKabcdefghijklmn");
  EXPECT_THAT([] { contents("abcde", flat("f32", {1}), "x.bin"); },
              ThrowsMessage<Error>(HasSubstr("has 5 bytes, and the spec asks for 4")));
}

TEST(DataFile, WhatIsAmbiguousOrDoesNotFitIsRefusedWithTheRightHint) {
  const auto refusal = [](const std::string& file, const Layout& layout) -> std::string {
    try {
      return contents(file, layout);
    } catch (const Error& error) {
      return error.what();
    }
  };
  const std::string packed = refusal(npy("|u1", "8,", "abcdefgh"), flat("u32", {2}));
  EXPECT_THAT(packed, HasSubstr(R"(.view('<u4') or give the buffer type = "u8")"));
  EXPECT_THAT(packed, testing::Not(HasSubstr("astype")));
  EXPECT_THAT(refusal(npy("<f4", "1,", "abcd"), flat("u32", {1})),
              testing::ContainsRegex("bits.*view.*values.*astype"));
  EXPECT_THAT(refusal(npy(">f4", "1,", "abcd"), flat("f32", {1})), HasSubstr("big-endian"));
  EXPECT_THAT(refusal(npy("<i8", "1, 2", bytes_of<std::int64_t>({0, -1})), flat("u32", {1, 2})),
              HasSubstr("[0, 1] is -1, which u32 cannot hold"));
  EXPECT_THAT(refusal(npy("<f4", "2,", "abcd"), flat("f32", {2})), HasSubstr("truncated"));
  EXPECT_THAT(refusal("PK\x03\x04", flat("f32", {1})), HasSubstr(".npz"));
}

TEST(DataFile, IsJudgedByItsHeaderAndSizeAlone) {
  const test::Folder folder;
  const std::string path = folder / "x.npy";
  std::ofstream(path) << npy("<f4", "274877906944,", "");
  // A terabyte with no blocks, which could never be read into memory.
  std::filesystem::resize_file(path, 128 + (std::uint64_t{1} << 40));
  EXPECT_THAT([&] { read_data_file({}, path, flat("f32", {4})); },
              ThrowsMessage<Error>(HasSubstr("its shape is (274877906944)")));
  EXPECT_THAT([&] { read_data_file({}, path, flat("f32", {std::uint64_t{1} << 38})); },
              ThrowsMessage<Error>(HasSubstr("limit of 4 GiB")));
}

std::optional<std::string> difference(const Floats& found, const Floats& expected,
                                      Tolerance tolerance) {
  return Standard{flat("f32", {expected.size()}), {tolerance}}.first_difference(bytes_of(found),
                                                                                bytes_of(expected));
}

TEST(Comparison, UlpsAreCountedAtTheRightValue) {
  const auto ulps_from = [](float value, std::uint32_t count) {
    return std::bit_cast<float>(std::bit_cast<std::uint32_t>(value) + count);
  };
  for (const float right : {0.0F, 1e-40F, 1.0F, -3e30F}) {
    EXPECT_EQ(difference({ulps_from(right, 3)}, {right}, {.ulps = 3}), std::nullopt) << right;
    EXPECT_NE(difference({ulps_from(right, 4)}, {right}, {.ulps = 3}), std::nullopt) << right;
  }
  EXPECT_THAT(difference({ulps_from(1, 4)}, {1}, {}), Optional(HasSubstr("4 ULPs off")));
}

TEST(Comparison, TheMeanSquaredErrorIsNormalisedAndHidesNoNan) {
  // An error of 0.5 beside squares that add up to 25.
  EXPECT_EQ(difference({3.5, 4}, {3, 4}, {.nmse = 0.0101}), std::nullopt);
  EXPECT_THAT(difference({3.5, 4}, {3, 4}, {.nmse = 0.0099}),
              Optional(HasSubstr("squared error of 0.01,")));
  EXPECT_THAT(difference({3.5, 4}, {3, 4}, {.absolute = 0.4, .nmse = 0.1}),
              Optional(HasSubstr("[0] is 3.5")));
  EXPECT_THAT(difference({3, NAN}, {3, 4}, {.nmse = 0.1}), Optional(HasSubstr("[1] is nan")));
  EXPECT_NE(difference({1e-9F, 0}, {0, 0}, {.nmse = 0.1}), std::nullopt);
  EXPECT_THAT(difference({std::bit_cast<float>(poison)}, {NAN}, {.nmse = 0.1}),
              Optional(HasSubstr("never written")));
}

TEST(Comparison, NamesTheElementAndSkipsPadding) {
  const Floats right{1, 2, 3, 0, 4, 5, 6, 0};
  const Standard vectors{layout_for("array<vec3f, 2>"), {{}}};
  EXPECT_EQ(vectors.first_difference(bytes_of(Floats{1, 2, 3, 9, 4, 5, 6, 9}), bytes_of(right)),
            std::nullopt);
  const std::string wrong = bytes_of(Floats{1, 2, 3, 0, 4, 5, 7, 0});
  EXPECT_THAT(vectors.first_difference(wrong, bytes_of(right)),
              Optional(HasSubstr("[1].z is 7, not 6 (1 of 6")));
  EXPECT_THAT((Standard{flat("f32", {2, 4}), {{}}}.first_difference(wrong, bytes_of(right))),
              Optional(HasSubstr("[1, 2] is 7")));
}

TEST(Comparison, AFreeOrderKeepsElementsWholeAndCountsThem) {
  // Many elements are within the tolerance of each other in their first component.
  std::mt19937 random(1);
  std::vector<std::array<float, 2>> right(1000);
  for (std::size_t i = 0; i < right.size(); ++i)
    right[i] = {static_cast<float>(i % 100), static_cast<float>(i)};
  std::vector<std::array<float, 2>> found = right;
  for (auto& element : found) element[0] += std::uniform_real_distribution(-0.01F, 0.01F)(random);
  std::ranges::shuffle(found, random);
  const Standard standard{layout_for("array<vec2f, 1000>"), {{.absolute = 0.02}}, true};
  EXPECT_EQ(standard.first_difference(bytes_of(found), bytes_of(right)), std::nullopt);

  auto repeated = found;
  repeated[0] = found[1];
  EXPECT_THAT(standard.first_difference(bytes_of(repeated), bytes_of(right)),
              Optional(HasSubstr("of 2000 numbers are wrong")));
  std::swap(found[0][1], found[1][1]);
  EXPECT_NE(standard.first_difference(bytes_of(found), bytes_of(right)), std::nullopt);
}

}  // namespace
}  // namespace gpuassay::tune
