#include "ioreport_re/core/delta.h"
#include "ioreport_re/core/hub.h"
#include "ioreport_re/core/registry.h"
#include "ioreport_re/darwin/apple_ioreport.h"
#include "ioreport_re/darwin/library.h"
#include "ioreport_re/darwin/system_iokit.h"
#include "tests/common/harness.h"
#include "tests/stand_ins/iokit.h"

namespace ioreport::darwin {
namespace {

using uncache::test::fails_with;
using Array = Property::Array;
using Dictionary = Property::Dictionary;

constexpr std::uint64_t pmgr_id = 0x1'0000'02DF;
constexpr std::int64_t simple_type = 0x0001'0002'0001;
constexpr std::int64_t two_states_type = 0x0002'0002'0002;

Property legend_entry(const std::string& group, Unit unit, const Array& channel) {
  return {
      Dictionary{{"IOReportGroupName", {group}},
                 {"IOReportChannelInfo", {Dictionary{{"IOReportChannelUnit", {static_cast<std::int64_t>(unit.word)}}}}},
                 {"IOReportChannels", {Array{Property{channel}}}}}};
}

/// A machine with an energy counter and a channel of two states. Every test must give back all that it takes.
class Darwin : public testing::Test {
protected:
  void SetUp() override {
    const Array legend{legend_entry("Energy Model", units::millijoules, {{1}, {simple_type}, {"CPU Energy"}}),
                       legend_entry("CPU Stats", units::ticks_24mhz, {{0x45'43'50'55}, {two_states_type}})};
    stand_in::registry() = {
        stand_in::hub_entry([](ChannelKey key) { return key.channel_id == 99; }),
        {.id = pmgr_id, .name = "pmgr", .properties = {{"IOReportLegendPublic", {true}}, {"IOReportLegend", {legend}}}},
        {.id = 2, .name = "cpus", .path = "IODeviceTree:/cpus"},
        {.id = 3, .name = "cpu0", .path = "IODeviceTree:/cpus/cpu0", .properties = {{"logical-cpu-id", {7}}}}};
    stand_in::counters() = [this] {
      const ChannelType states = ChannelType::from_word(two_states_type);
      return std::vector<Element>{{{pmgr_id, 0x45'43'50'55}, states, now, {0, 1, 3 * now}},
                                  {{pmgr_id, 0x45'43'50'55}, states, now, {1, 1, now}},
                                  {{pmgr_id, 1}, ChannelType::from_word(simple_type), now, {5 * now}}};
    };
  }

  void TearDown() override {
    EXPECT_EQ(stand_in::live_objects(), 0);
    EXPECT_EQ(stand_in::open_handles(), 0);
  }

  IoKit& iokit = system_iokit();
  std::uint64_t now = 100;
};

TEST_F(Darwin, EveryKindOfPropertySurvivesTheRoundTrip) {
  const Property original{Dictionary{{"flag", {false}},
                                     {"least", {INT64_MIN}},
                                     {"real", {2.5}},
                                     {"text", {"温度 🌡"}},
                                     {"no data", {Property::Data{}}},
                                     {"list", {Array{{Property::Data{std::byte{0}, std::byte{9}}}, {Dictionary{}}}}}}};
  const cf::Owned object = cf::create(original);
  EXPECT_TRUE(stand_in::read(object.get()) == original);
  EXPECT_TRUE(cf::read(object.get()) == original);
}

TEST_F(Darwin, AStringThatIsNotUtf8FailsWithoutALeak) {
  EXPECT_THAT([] { std::ignore = cf::create({Array{{"fine"}, {"\xFF"}}}); }, fails_with("cannot make this string"));
}

TEST_F(Darwin, ObjectsOfTheWrongKindAreNotTouched) {
  const cf::Owned text = cf::create({"text"});
  EXPECT_TRUE(cf::items(text.get()).empty());
  EXPECT_EQ(cf::find(text.get(), "key"), nullptr);
  EXPECT_EQ(cf::find(nullptr, "key"), nullptr);
}

TEST_F(Darwin, ListsChannelsAsTheSystemsLibraryDoes) {
  const std::vector<Channel> channels = all_channels(iokit).channels;
  ASSERT_EQ(channels.size(), 2);
  EXPECT_EQ(channels[0].driver_name, "pmgr <id 0x1000002df>");
  EXPECT_EQ(channels[0].unit, units::millijoules);
  EXPECT_EQ(channels[1].name(), "ECPU");
  EXPECT_TRUE(channels == apple_channels());
}

TEST_F(Darwin, FindsNothingInAnEmptyRegistry) {
  stand_in::registry().clear();
  EXPECT_TRUE(all_channels(iokit).channels.empty());
  EXPECT_FALSE(find_entry(iokit, "IODeviceTree:/cpus"));
  EXPECT_THAT([&] { Subscription(iokit, {Channel{}}); }, fails_with("no IOReportHub"));
}

TEST_F(Darwin, SamplesThroughTheHub) {
  Subscription subscription(iokit, all_channels(iokit).channels);
  const Sample before = subscription.sample();
  now = 140;
  const Sample change = delta(before, subscription.sample());
  EXPECT_EQ(change[0].value(), 200);
  EXPECT_EQ(change[1].duty_cycle(0), 0.75);
}

TEST_F(Darwin, SamplesThroughTheSystemsLibrary) {
  const Sample sample = AppleSubscription(apple_channels()).sample();
  EXPECT_EQ(sample[0].value(), 500);
  EXPECT_EQ(sample[1].state(1)->residency, 100);
  EXPECT_THAT([] { AppleSubscription({}); }, fails_with("cannot subscribe"));
}

TEST_F(Darwin, ARefusedSubscriptionClosesItsConnection) {
  EXPECT_THAT([&] { Subscription(iokit, {{.key = {pmgr_id, 99}}}); }, fails_with("0xe00002c2 (bad argument)"));
}

TEST_F(Darwin, WalksTheDeviceTree) {
  const std::vector<Service> cpus = find_entry(iokit, "IODeviceTree:/cpus")->children("IODeviceTree");
  ASSERT_EQ(cpus.size(), 1);
  EXPECT_EQ(cpus[0].name(), "cpu0");
  EXPECT_EQ(*cpus[0].properties().find<std::int64_t>("logical-cpu-id"), 7);
  EXPECT_FALSE(cpus[0].property("absent"));
  EXPECT_EQ(find_service(iokit, match_name("pmgr"))->id(), pmgr_id);
}

TEST(Library, SaysWhatIsMissing) {
  EXPECT_THAT([] { Library("/usr/lib/libAbsent.dylib"); }, fails_with("needs a Mac"));
  EXPECT_THAT([] { std::ignore = Library(iokit_path)["IOAbsent"]; }, fails_with("no IOAbsent"));
}

} // namespace
} // namespace ioreport::darwin
