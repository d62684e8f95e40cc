#include "ioreport_re/comparison/library_check.h"
#include "tests/stand_ins/iokit.h"

#include <gmock/gmock.h>

namespace ioreport::comparison {
namespace {

using enum Check::Verdict;
using testing::HasSubstr;

const Channel energy{.key = {0x1'0000'02DF, 1},
                     .type = {.format = Format::simple, .element_count = 1},
                     .legend_name = "CPU Energy",
                     .unit = units::millijoules};

Element element(std::uint64_t value) { return {.key = energy.key, .type = energy.type, .values = {value}}; }

/// Both libraries on stand-ins for the system, whose one counter moves by `step` each time that it is read.
std::vector<Check> compare_on_stand_ins(int step) {
  using Array = Property::Array;
  using Dictionary = Property::Dictionary;
  const Array channel{{1}, {static_cast<std::int64_t>(energy.type.word())}, {"CPU Energy"}};
  const Dictionary group{{"IOReportGroupName", {"Energy Model"}}, {"IOReportChannels", {Array{Property{channel}}}}};
  stand_in::registry() = {
      stand_in::hub_entry(),
      {.id = energy.key.driver_id,
       .name = "pmgr",
       .properties = {{"IOReportLegendPublic", {true}}, {"IOReportLegend", {Array{Property{group}}}}}}};
  stand_in::counters() = [step, value = 100U] mutable { return std::vector{element(value += step)}; };
  return compare_with_system_library();
}

TEST(SystemLibrary, AgreesWhenItsCounterLiesBetweenOurs) {
  const std::vector<Check> checks = compare_on_stand_ins(1);
  ASSERT_EQ(checks.size(), 2U);
  EXPECT_THAT(checks, testing::Each(testing::Field(&Check::verdict, passed))) << checks[0].reason << checks[1].reason;
}

TEST(SystemLibrary, DiffersWhenItDoesNot) {
  EXPECT_THAT(compare_on_stand_ins(-1).at(1).reason,
              testing::ContainsRegex("CPU Energy.*Apple's reads 9., but ours 9. before"));
}

TEST(SystemLibrary, ACounterThatOnlyOursGivesFails) {
  const Sample ours(share({energy}), {element(5)});
  EXPECT_EQ(compare_counters("", ours, Sample(share({energy}), {}), ours).verdict, failed);
}

TEST(SystemLibrary, AChannelThatIsMissingOrDescribedOtherwiseFails) {
  Channel other = energy;
  other.unit = units::nanojoules;
  EXPECT_EQ(compare_channels({&energy, 1}, {&other, 1}).verdict, failed);
  EXPECT_THAT(compare_channels({}, {&energy, 1}).reason, HasSubstr("only Apple's lists it"));
}

} // namespace
} // namespace ioreport::comparison
