#include "ioreport_re/live/open.h"
#include "ioreport_re/power/model.h"
#include "ioreport_re/recording/recorder.h"
#include "tests/common/harness.h"
#include "tests/live/small_mac.h"
#include "tests/stand_ins/hid.h"
#include "tests/stand_ins/libsystem.h"

#include <cstdlib>
#include <ranges>
#include <regex>
#include <sstream>

namespace ioreport {
namespace {

using namespace stand_in;
using namespace testing;
using namespace uncache::test;
using uncache::test::TempDir;

class LiveSource : public Test {
protected:
  LiveSource() {
    kernel().ticks = [this] { return ticks; };
  }

  void TearDown() override {
    ::unsetenv("IOREPORT_CLPC_KEYS");
    source.reset();
    EXPECT_EQ(live_objects(), 0);
    EXPECT_EQ(open_handles(), 0);
    EXPECT_EQ(kernel().held, 0);
  }

  /// Opens what the stand-ins hold, with every extra, and takes the first snapshot.
  void open(std::function<bool(const Channel&)> more_channels = {}) {
    source = open_source("", {.extras = {true, true, true, true, true, true, true},
                              .more_channels = std::move(more_channels),
                              .warn = [this](std::string_view warning) { warnings.emplace_back(warning); }});
    source->read(now);
    model.emplace(source->machine(), now);
  }

  Figures next_second() {
    const Snapshot before = now;
    ticks += ticks_per_second;
    source->read(now);
    return model->measure(before, now);
  }

  Figures measure(const SmallMac& mac) {
    mac.install();
    open();
    return next_second();
  }

  std::vector<std::string> channel_names() const {
    std::vector<std::string> names;
    for (const MachineChannel& listed : source->machine().channels)
      names.push_back(listed.channel.name());
    return names;
  }

  std::uint64_t ticks = 100 * ticks_per_second;
  std::vector<std::string> warnings;
  std::unique_ptr<Source> source;
  std::optional<Model> model;
  Snapshot now;
};

bool everything(const Channel& /*channel*/) { return true; }

TEST_F(LiveSource, GivesTheFiguresThatTheMachineCounts) {
  const Figures figures = measure({});
  EXPECT_THAT(warnings, IsEmpty());
  EXPECT_THAT(figures.cpu_power.watts().value(), Optional(DoubleNear(2, 1e-9)));
  EXPECT_THAT(figures.gpu_power.watts().value(), Optional(DoubleNear(1, 1e-9)));
  EXPECT_THAT(figures.system_power.watts().value(), Optional(DoubleEq(9.5)));
  EXPECT_THAT(figures.battery_power.watts().value(), Optional(DoubleEq(12)));
  EXPECT_EQ(figures.battery_percent.value(), 80);
  EXPECT_EQ(figures.cpu_load.value(), 0.25);
  EXPECT_EQ(figures.clusters.at(0).residency.mhz.value(), 2000);
  EXPECT_EQ(figures.cpu_temperature.mean.value(), 55);
  EXPECT_EQ(figures.thermal_level, 1);
}

TEST_F(LiveSource, ReadsSysctlsByTheirKind) {
  measure({});
  const Machine& machine = source->machine();
  EXPECT_EQ(machine.sysctl_text("hw.model"), "Mac");
  EXPECT_EQ(machine.sysctl_text("kern.bootargs"), "");
  EXPECT_EQ(machine.sysctl_number("hw.ncpu"), 2);
  EXPECT_EQ(machine.sysctl_number("kern.boottime"), 1'780'301'172);
  EXPECT_EQ(machine.sysctl_text("hw.perflevel0.name"), std::nullopt); // as on macOS 12
  EXPECT_EQ(machine.property_number("IODeviceTree:/cpus/cpu1", "cluster-id"), 0);
}

TEST_F(LiveSource, ReadsTheKernelsCountersAtTheirOffsets) {
  measure({});
  EXPECT_THAT(now.network, Optional(FieldsAre(11, 22, 33, (1ULL << 33) + 40)));
  EXPECT_THAT(now.disks, Optional(FieldsAre(2, 4, 6, 1ULL << 41)));
  EXPECT_THAT(now.interrupts, ElementsAre(FieldsAre(1, 2, 3), FieldsAre(4, 5, 6)));
  EXPECT_THAT(now.backlight, Optional(FieldsAre(300, 0, 1024, std::nullopt)));
  EXPECT_THAT(now.sfi, Optional(FieldsAre(500, AllOf(SizeIs(17), Contains(16)))));
  EXPECT_THAT(now.tasks, Optional(ElementsAre(FieldsAre(7, "SECRET-with-a-name-of-32-letters", 507, 7008, 7000, 7001,
                                                        7003, 7002, 7016, 7017, 7004, 7029, 7030))));
}

TEST_F(LiveSource, ReadsOnlyTheExtrasAskedFor) {
  SmallMac().install();
  source = open_source("");
  source->read(now);
  EXPECT_THAT(now.sensors, IsEmpty());
  EXPECT_FALSE(now.battery || now.network || now.disks || now.sfi || now.tasks);
}

TEST_F(LiveSource, LeavesOutChannelsThatTheKernelWithholdsOrNobodyWants) {
  measure({});
  EXPECT_THAT(channel_names(), ElementsAre("ECPU", "ECPU0", "ECPU1", "ECPU", "GPU Energy"));
  EXPECT_THAT(source->machine().channels[0].states, ElementsAre("IDLE", "V0P1", "V1P0"));
  EXPECT_THAT(list_channels(""), SizeIs(8));
}

TEST_F(LiveSource, ARefusedGroupCostsOnlyItself) {
  SmallMac{.refuses_memory_controller = true}.install();
  open(everything);
  EXPECT_TRUE(next_second().cpu_power);
  EXPECT_THAT(channel_names(), Not(Contains("DCS RD")));
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("AMC Stats")));
}

TEST_F(LiveSource, ChannelsThatDropOutAreMissingAndComeBack) {
  measure({});
  const auto working = std::exchange(counters(), [] { return std::vector<Element>(); });
  EXPECT_EQ(next_second().cpu_power.status, Status::missing);
  counters() = working;
  EXPECT_EQ(next_second().cpu_power.status, Status::warmup);
  EXPECT_TRUE(next_second().cpu_power);
}

TEST_F(LiveSource, AnEmptyMachineStartsAndSaysOnceWhatIsUnavailable) {
  install_nothing();
  open();
  next_second();
  const Figures figures = next_second();
  EXPECT_EQ(figures.combined_power.status, Status::missing);
  EXPECT_EQ(figures.cpu_temperature.mean.status(), Status::missing);
  EXPECT_FALSE(figures.thermal_level);
  EXPECT_THAT(model->notes(), Not(IsEmpty()));
  EXPECT_THAT(warnings, UnorderedElementsAre(HasSubstr("thermal pressure"), HasSubstr("SMC"), HasSubstr("network"),
                                             HasSubstr("interrupt"), HasSubstr("Forced Idle"), HasSubstr("tasks")));
}

TEST_F(LiveSource, HoldsNoMoreObjectsAfterTenThousandSamples) {
  SmallMac{.smc = {{"PSTR", smc_float(5)}}}.install();
  thermometers() = {{"PMU tdie1", 70}};
  open(everything);
  const auto held = [] { return std::tuple(live_objects(), open_handles(), kernel().held); };
  const auto at_first = held();
  for (int sample = 0; sample < 10'000; ++sample)
    source->read(now);
  EXPECT_EQ(held(), at_first);
  EXPECT_THAT(now.sensors, ElementsAre(5, 70));
}

TEST_F(LiveSource, SleepIsAGapAndNotEnergy) {
  measure({});
  kernel().ticks_asleep = 8 * 3600 * ticks_per_second;
  const Figures figures = next_second();
  EXPECT_NEAR(figures.slept_seconds, 8 * 3600, 1e-3);
  EXPECT_THAT(figures.system_power.joules().value(), Optional(DoubleNear(9.5, 1e-6)));
}

TEST_F(LiveSource, UsesTheClpcWhereTheEnergyModelIsFrozen) {
  const Figures figures = measure({.macos = "27.1", .frozen = true});
  EXPECT_THAT(figures.cpu_power.watts().value(), Optional(DoubleNear(3, 1e-9)));
  EXPECT_EQ(figures.cpu_power.source, "CLPC");
}

TEST_F(LiveSource, DoesNotGuessTheClpcIdsOfAnUnknownDriverOrSystem) {
  EXPECT_EQ(measure({.macos = "28.0", .frozen = true}).cpu_power.status, Status::stale);
  source.reset();
  EXPECT_EQ(
      measure({.macos = "27.0", .clpc_bundle = "com.apple.driver.AppleT9999CLPC", .frozen = true}).cpu_power.status,
      Status::stale);
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("T6041CLPC on macOS 28"), HasSubstr("T9999CLPC on macOS 27")));
}

TEST_F(LiveSource, TakesNewClpcIdsFromAFile) {
  const TempDir folder;
  write_file(folder / "keys.json", "\xEF\xBB\xBF"
                                   R"({"indices": {"28": [17]}, "keys": {"T9999CLPC": ["0000abcd"]}})");
  ::setenv("IOREPORT_CLPC_KEYS", (folder / "keys.json").c_str(), 1);
  const SmallMac mac{
      .macos = "28.0", .clpc_bundle = "com.apple.driver.AppleT9999CLPC", .clpc_cpu_id = 0x11'0000'ABCD, .frozen = true};
  EXPECT_EQ(measure(mac).cpu_power.source, "CLPC");

  source.reset();
  write_file(folder / "keys.json", R"({"keys": 5})");
  EXPECT_EQ(measure(mac).cpu_power.status, Status::stale);
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("keys.json")));
}

TEST_F(LiveSource, ADesktopWhoseUsualRailsReadZeroUsesItsInputRail) {
  const Figures figures = measure(
      {.has_battery = false, .smc = {{"PSTR", smc_float(0)}, {"PDTR", smc_float(0)}, {"PD0R", smc_float(6.54F)}}});
  EXPECT_THAT(figures.system_power.watts().value(), Optional(DoubleNear(6.54, 1e-6)));
  EXPECT_EQ(figures.system_power.source, "SMC PD0R");
  EXPECT_EQ(figures.battery_percent.status(), Status::missing);
}

TEST_F(LiveSource, DecodesFixedPointKeysAndSkipsOtherTypes) {
  measure(
      {.smc = {{"Tg0a", {"ioft", {"\x00\x80\x2A\0\0\0\0\0", 8}}}, {"Tp01", {"ui32", "abcd"}}, {"F0Ac", smc_float(1)}}});
  EXPECT_THAT(now.sensors, ElementsAre(42.5));
}

TEST_F(LiveSource, UsesHidThermometersOnlyWithoutThoseOfTheSmc) {
  for (const bool has_smc : {true, false}) {
    (has_smc ? SmallMac() : SmallMac{.smc = {}}).install();
    thermometers() = {{"PMU tcal", 51.8}, {"PMU tdie1", 70}, {"PMU tdie1", 80}, {"PMU tdie2", std::nullopt}};
    open();
    EXPECT_EQ(next_second().cpu_temperature.mean.value(), has_smc ? 55 : 75);
    source.reset();
  }
}

TEST_F(LiveSource, ARecordingOfItHoldsNoNamesOrSerialNumbers) {
  SmallMac().install();
  open(everything);
  const TempDir folder;
  Recorder recorder(folder / "mac.jsonl", source->machine());
  recorder.append(now);
  recorder.finish();
  EXPECT_THAT(read_file(folder / "mac.jsonl"),
              AllOf(HasSubstr("DCS RD"), Not(HasSubstr("SECRET")), Not(HasSubstr("534543524554"))));
}

// A line of a dump has a key, its type, the value as another program decoded it (some round it), and its bytes.
TEST_F(LiveSource, DecodesTheSmcDumpsOfRealMacs) {
  const std::filesystem::path dumps = source_path("../shared/captures/sensors");
  if (!std::filesystem::exists(dumps))
    GTEST_SKIP() << "no captures";
  const std::regex row(R"( *(\S{4}) +\[(flt |ioft)\] +(\S+) \(bytes ([0-9a-f ]+)\))");
  std::size_t compared = 0;
  for (const auto& file : std::filesystem::directory_iterator(dumps)) {
    if (!file.path().string().ends_with("_smc.txt"))
      continue;
    SmallMac mac{.smc = {}};
    std::map<std::string, double> printed;
    std::istringstream lines(read_file(file));
    for (std::string line; std::getline(lines, line);)
      if (std::smatch match; std::regex_match(line, match, row)) {
        SmcKey& key = mac.smc[match[1]] = {match[2], ""};
        std::istringstream bytes(match[4]);
        for (unsigned byte = 0; bytes >> std::hex >> byte;)
          key.bytes += static_cast<char>(byte);
        printed[match[1]] = std::stod(match[3]);
      }
    measure(mac);
    compared += now.sensors.size();
    for (const auto& [sensor, value] : std::views::zip(source->machine().sensors, now.sensors))
      EXPECT_THAT(value, Optional(DoubleNear(printed.at(sensor.name), 0.501))) << file << sensor.name;
    source.reset();
  }
  EXPECT_GT(compared, 500);
}

} // namespace
} // namespace ioreport
