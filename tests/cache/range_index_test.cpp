#include "macho/range_index.h"

#include <gtest/gtest.h>

#include <random>

namespace uncache::test {
namespace {

struct Item {
  Range range;
};

TEST(RangeIndex, FindsWhatAPlainSearchFinds) {
  std::mt19937_64 random(1);
  for (unsigned round = 0; round < 200; ++round) {
    const auto some = [&] { return random() >> (8 + (random() % 56)); }; // clusters, and gaps of any size
    std::vector<Item> items;
    std::vector<Address> addresses{0, UINT64_MAX};
    for (Address at = some(); items.size() < round % 50; at = items.back().range.end() + some()) {
      const Range range = items.emplace_back(Range{at, 1 + some()}).range;
      addresses.append_range(std::array{at - 1, at, at + (range.size / 2), range.end() - 1, range.end()});
    }
    std::ranges::shuffle(items, random);
    const macho::RangeIndex index(items);
    for (const Address address : addresses) {
      const auto expected = std::ranges::find_if(items, [&](Item item) { return item.range.contains(address); });
      const Item* found = index.find(address);
      ASSERT_EQ(found != nullptr, expected != items.end());
      ASSERT_TRUE(found == nullptr || found->range.start == expected->range.start);
    }
  }
}

} // namespace
} // namespace uncache::test
