#include "disasm/team.h"

#include "dsc/cache.h"
#include "tests/common/corpus.h"

#include <ranges>

namespace uncache::test {
namespace {

struct Worker {
  explicit Worker(const macho::Image& /*image*/) {}
};

TEST(Team, HandsOverEachResultOnceAndInOrder) {
  const dsc::Cache cache(Corpus("macos27-arm64e").main_file());
  disasm::Team<Worker> team(cache.image(0));
  for (const std::size_t count : {0, 1, 3, 4, 5, 1001}) {
    std::vector<std::size_t> taken;
    team.for_each<std::vector<std::size_t>>(
        std::vector(count, Range{0, 32 << 10}),
        [](Worker&, std::size_t index, std::vector<std::size_t>& results) { results.push_back(index); },
        [&](const std::vector<std::size_t>& results) { taken.append_range(results); });
    EXPECT_TRUE(std::ranges::equal(taken, std::views::iota(0UZ, count))) << count;
  }
}

} // namespace
} // namespace uncache::test
