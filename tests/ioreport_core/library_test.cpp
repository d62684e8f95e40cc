// What the vectors cannot show: the inputs on which Apple's library is wrong, and ours has to be right.

#include "ioreport_re/core/aggregate.h"
#include "ioreport_re/core/delta.h"
#include "ioreport_re/core/description.h"
#include "ioreport_re/core/legend.h"
#include "tests/common/harness.h"

#include <random>

namespace ioreport {
namespace {

using uncache::test::fails_with;
using Values = std::array<std::uint64_t, 4>;

struct Counted {
  Channel channel;
  std::vector<Element> elements;
};

Counted counted(ChannelKey key, Format format, const std::vector<Values>& values) {
  Counted result{{.key = key, .type = {.format = format, .element_count = static_cast<std::uint16_t>(values.size())}}};
  for (const Values& four : values)
    result.elements.push_back({key, result.channel.type, 0, four});
  return result;
}

Counted simple(ChannelKey key, std::uint64_t value) { return counted(key, Format::simple, {{value}}); }

Sample sample_of(const std::vector<Counted>& all) {
  std::vector<Channel> channels;
  std::vector<Element> elements;
  for (const Counted& one : all) {
    channels.push_back(one.channel);
    elements.append_range(one.elements);
  }
  return {share(channels), elements};
}

TEST(Delta, PairsByDriverAndChannelInAnyOrder) {
  std::mt19937_64 random(5);
  std::vector<Counted> older;
  std::vector<Counted> newer;
  for (std::uint64_t driver = 1; driver <= 5; ++driver)
    for (std::uint64_t id = 1; id <= 8; ++id) { // every driver has the same channel IDs
      const std::uint64_t start = random();
      older.push_back(simple({driver, id}, start));
      newer.push_back(simple({driver, id}, start + (driver * 100) + id));
    }
  for (int round = 0; round < 20; ++round) {
    std::ranges::shuffle(older, random);
    std::ranges::shuffle(newer, random);
    const Sample change = delta(sample_of(older), sample_of(newer));
    for (const Reading reading : change.readings())
      ASSERT_EQ(reading.value(), (reading.channel().key.driver_id * 100) + reading.channel().key.channel_id);
  }
}

TEST(Delta, NeverPassesOffAnAbsoluteCounter) {
  const Sample change = delta(
      sample_of({simple({1, 1}, 10), counted({1, 3}, Format::array, {{1, no_value, 3, 4}})}),
      sample_of({simple({1, 1}, 15), simple({1, 2}, 9000), counted({1, 3}, Format::array, {{2, 9000, no_value, 8}})}));
  EXPECT_EQ(change[0].value(), 5);
  EXPECT_FALSE(change.find({1, 2}));
  EXPECT_EQ(change[2].array_value(1), std::nullopt);
  EXPECT_EQ(change[2].array_value(2), std::nullopt);
  EXPECT_EQ(change[2].array_value(3), 4);
}

TEST(Delta, OneBadChannelDoesNotCostTheOthers) {
  const Sample change = delta(sample_of({simple({1, 1}, no_value), simple({1, 2}, UINT64_MAX)}),
                              sample_of({simple({1, 1}, 7), simple({1, 2}, 2)}));
  EXPECT_TRUE(change[0].elements().empty());
  EXPECT_EQ(change[1].value(), 3); // it wrapped
}

TEST(Delta, SubtractsTheStatesOfOneChannelAndLeavesItsInputsAlone) {
  const Sample older = sample_of({counted({1, 1}, Format::state, {{0, 2, 100}, {1, 3, 500}})});
  const Sample change = delta(older, sample_of({counted({1, 1}, Format::state, {{0, 4, 130}, {1, 4, 590}})}));
  EXPECT_EQ(change[0].state(0)->transitions, 2);
  EXPECT_EQ(change[0].duty_cycle(1), 0.75);
  EXPECT_EQ(older[0].state(1)->residency, 500);
}

TEST(Delta, RefusesAChannelWhoseStatesOrUnitChanged) {
  Counted in_joules = simple({1, 2}, 9);
  in_joules.channel.unit = units::joules;
  const Sample change = delta(sample_of({counted({1, 1}, Format::state, {{0, 1, 1}, {1, 1, 1}}), simple({1, 2}, 1)}),
                              sample_of({counted({1, 1}, Format::state, {{1, 5, 5}, {0, 5, 5}}), in_joules}));
  EXPECT_TRUE(change.elements().empty());
}

TEST(Sample, FindsRunsInAnyOrderAmongStrangersAndPadding) {
  const Counted first = simple({1, 1}, 11);
  const Counted second = simple({1, 2}, 22);
  const Sample sample(share({first.channel, second.channel, simple({1, 3}, 0).channel, first.channel}),
                      {second.elements[0], Element{}, simple({2, 1}, 99).elements[0], first.elements[0], Element{}});
  EXPECT_EQ(sample[0].value(), 11);
  EXPECT_EQ(sample[1].value(), 22);
  EXPECT_EQ(sample[2].value(), std::nullopt);
  EXPECT_EQ(sample[3].value(), 11);
}

TEST(Sample, RefusesARunThatIsCutShort) {
  Counted states = counted({1, 'S'}, Format::state, {{0}, {1}, {2}});
  states.elements.pop_back();
  EXPECT_THAT([&] { sample_of({states}); }, fails_with("channel S states 3 elements, but the sample ends after 2"));
  EXPECT_THAT([&] { Sample(share({states.channel}), states.elements, {{1, 2}}); }, fails_with("within its 2 elements"));
}

TEST(Reading, GivesNothingJustPastEitherEnd) {
  const Sample sample =
      sample_of({counted({1, 1}, Format::state, {{0, 1, 1}}), counted({1, 2}, Format::histogram, {{1, 1, 1, 1}})});
  EXPECT_FALSE(sample[0].state(1));
  EXPECT_FALSE(sample[0].duty_cycle(1));
  EXPECT_FALSE(sample[1].bucket(1));
  EXPECT_FALSE(sample[1].bucket(SIZE_MAX));
}

TEST(Reading, DutyCyclesSurviveASumBeyond64Bits) {
  const Sample sample = sample_of({counted({1, 1}, Format::state, {{0, 1, UINT64_MAX}, {1, 1, UINT64_MAX}}),
                                   counted({1, 2}, Format::state, {{0, 1, 5}, {1, 1, no_value}})});
  EXPECT_EQ(sample[0].duty_cycle(0), 0.5);
  EXPECT_EQ(sample[1].duty_cycle(0), std::nullopt);
}

TEST(Description, KeepsAnyNameAndNeverPrintsTheMarkForNoValue) {
  Counted power = simple({1, 1}, 5);
  power.channel.legend_name = "Wärme";
  power.channel.unit = units::watts;
  EXPECT_THAT(describe(sample_of({power})[0]), testing::Optional(testing::EndsWith("Wärme = {            5 W }\n")));
  EXPECT_EQ(describe(sample_of({simple({1, 1}, no_value)})[0]), std::nullopt);
}

TEST(Unit, SpellsOutAScaleThatHasNoPrefix) {
  EXPECT_EQ(Unit::of(Quantity::energy, -2).label(), "0.01*J");
  EXPECT_EQ(Unit{0x0900'8C00'0000'0010}.label(), "131072*b"); // kIOReportScale16KiB
  EXPECT_EQ(Unit{0x0303'0000'0000'0000}.label(), "?*J");
}

TEST(Unit, ConvertsScalesBeyond64Bits) {
  EXPECT_DOUBLE_EQ(*convert(3, Unit::of(Quantity::energy, -30), units::nanojoules), 3e-21);
}

TEST(Channel, RefusesBucketBoundsThatOverflow) {
  Channel channel{.type = {.format = Format::histogram, .element_count = 100}, .segments = {{0xFFFF'FFFF, 1, 0, 3}}};
  EXPECT_TRUE(channel.bucket_bounds().empty());
  channel.segments = {{1, 0, 0, 0xFFFF'FFFF}};
  EXPECT_TRUE(channel.bucket_bounds().empty());
}

TEST(Aggregate, CountsWhatItRemovesFromEveryBranch) {
  Aggregate aggregate{.filing = {.by_group = true}};
  aggregate.merge({.channels = {{.key = {1, 1}, .group = "A"}, {.key = {1, 2}, .group = "B"}}});
  EXPECT_EQ(aggregate.remove_if([](const Channel& channel) { return channel.group == "A"; }), 1);
  EXPECT_THAT(aggregate.groups, testing::ElementsAre(testing::Key("B")));
}

TEST(Legend, ReadsOnPastAnOddEntry) {
  const auto entry = [](const char* key, std::int64_t id) {
    const Property channel{Property::Array{{id}, {1}}};
    return Property{Property::Dictionary{{key, {"name"}}, {legend_key::channels, {Property::Array{channel}}}}};
  };
  const Property legend{Property::Array{entry(legend_key::subgroup, 1), {"junk"}, entry(legend_key::group, 2)}};
  EXPECT_EQ(parse_legend(legend, 7, "driver").size(), 2);
}

} // namespace
} // namespace ioreport
