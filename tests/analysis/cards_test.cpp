#include "analysis/cards.hpp"

#include <gmock/gmock.h>

namespace gpuassay::analysis {
namespace {

using measure::CheckedAdapter;
using testing::ElementsAre;

CheckedAdapter card(const std::string& name, const std::string& driver, std::uint32_t model,
                    const std::string& uuid = "") {
  return {.info = {.name = name,
                   .backend = Backend::vulkan,
                   .type = AdapterType::discrete,
                   .driver = driver,
                   .device_id = model},
          .uuid = uuid};
}

std::vector<std::size_t> kept(std::vector<CheckedAdapter> adapters) {
  for (std::size_t i = 0; i < adapters.size(); ++i) adapters[i].info.index = i;
  std::vector<std::size_t> indexes;
  for (const auto& one : distinct_cards(adapters, adapters.front().info))
    indexes.push_back(one.info.index);
  return indexes;
}

TEST(Cards, TwoCardsUnderTwoDriversAreTwo) {
  const CheckedAdapter open = card("Radeon (RADV)", "Mesa", 7);
  const CheckedAdapter vendors = card("Radeon", "AMDVLK", 7);
  EXPECT_THAT(kept({open, open, vendors, vendors}), ElementsAre(0, 1));
}

TEST(Cards, OneDriverThatIsInstalledTwiceIsToldByTheUuids) {
  const CheckedAdapter first = card("H200", "580", 7, "a");
  const CheckedAdapter second = card("H200", "580", 7, "b");
  EXPECT_THAT(kept({first, second, first, second}), ElementsAre(0, 1));
}

TEST(Cards, OtherModelsKeepTheirOwnDrivers) {
  EXPECT_THAT(kept({card("H200", "580", 7), card("Arc", "Mesa", 8), card("Hidden", "", 0)}),
              ElementsAre(0, 1, 2));
}

TEST(Cards, AllSoftwareAdaptersAreOneCpu) {
  std::vector adapters{card("llvmpipe 22", "Mesa 22", 0, "a"), card("SwiftShader", "5", 9, "b")};
  for (CheckedAdapter& adapter : adapters) adapter.info.type = AdapterType::cpu;
  EXPECT_THAT(kept(adapters), ElementsAre(0));
}

}  // namespace
}  // namespace gpuassay::analysis
