#include "tests/common/harness.h"

#include <csignal>

// The real program, through all of its macOS code, on the stand-ins.
namespace {

using namespace testing;
using namespace uncache::test;
using uncache::test::TempDir;

/// Runs a shell script in which `mac ARGUMENTS` becomes ioreport on the small Mac, and $1 is `file`.
Outcome on_mac(const std::string& script, const std::string& file = "") {
  return run({"sh", "-c",
              std::format("mac() {{ exec env ASAN_OPTIONS=verify_asan_link_order=0 LD_PRELOAD='{}' '{}' \"$@\"; }}; {}",
                          PRELOADED_MAC, program_path("ioreport"), script),
              "sh", file});
}

nlohmann::json report_on(const std::string& file) {
  return run({program_path("ioreport"), "report", file, "--json"}).rows().at(0);
}

constexpr std::string_view record_three_samples =
    R"sh(mac record -i 5 -o "$1" & until [ -f "$1" ] && [ "$(gzip -dc "$1" 2>/dev/null | wc -l)" -ge 4 ]; do kill -0 $! || exit 9; sleep 0.02; done)sh";

TEST(LiveCommands, SamplePrintsAsManyIntervalsAsAsked) {
  const Outcome outcome = on_mac("mac sample -i 20 -n 2 --json");
  ASSERT_THAT(outcome.rows(), SizeIs(2)) << outcome.err;
  EXPECT_NEAR(outcome.rows()[1]["gpu_power_w"], 1, 1e-3);
  EXPECT_EQ(outcome.rows()[1]["combined_power_status"], "partial");
  EXPECT_EQ(outcome.rows()[1]["ane_power_w"], nullptr);
}

TEST(LiveCommands, SampleSubscribesToAnyChannelAndKnowsOneWithoutAValue) {
  const std::vector rows = on_mac("mac sample -i 5 -n 1 --json -c 'amc stats'").rows();
  ASSERT_THAT(rows, SizeIs(2));
  EXPECT_GT(rows[0]["change"], 0);
  EXPECT_EQ(rows[1]["value"], nullptr);
  EXPECT_EQ(rows[1]["status"], "missing");
}

TEST(LiveCommands, ChannelsListsTheWholeCatalogue) { EXPECT_THAT(on_mac("mac channels --json").rows(), SizeIs(8)); }

TEST(LiveCommands, TopPrintsOneFrameIntoAPipe) {
  EXPECT_THAT(on_mac("mac top -i 5").out, AllOf(HasSubstr("25% 2000 MHz"), Not(HasSubstr("\x1b"))));
}

TEST(LiveCommands, RecordCoversTheCommandAndTakesItsStatus) {
  const TempDir folder;
  const Outcome outcome =
      on_mac(R"(mac record --json -o "$1" -- env -u LD_PRELOAD sh -c 'sleep 0.1; exit 3')", folder / "a.gz");
  EXPECT_EQ(outcome.status, 3) << outcome.err;
  const std::vector rows = outcome.rows();
  const double seconds = rows.at(0)["seconds"];
  EXPECT_GE(seconds, 0.1);
  EXPECT_EQ(rows.at(2)["metric"], "gpu_power_w");
  EXPECT_NEAR(rows.at(2)["mean"], 1, 1e-3);
  EXPECT_EQ(report_on(folder / "a.gz")["seconds"], seconds);
}

TEST(LiveCommands, RecordPassesATerminationOnToItsCommand) {
  const TempDir folder;
  const Outcome outcome = on_mac(R"(mac record -o "$1" -- sh -c 'kill -TERM $PPID; exec sleep 60')", folder / "a.gz");
  EXPECT_EQ(outcome.status, 128 + SIGTERM);
  EXPECT_THAT(outcome.out, HasSubstr("Energy: "));
}

TEST(LiveCommands, ATerminatedRecordingIsAWholeGzipFile) {
  const TempDir folder;
  const Outcome outcome =
      on_mac(std::format(R"({}; kill -TERM $!; wait $! && gzip -t "$1")", record_three_samples), folder / "a.gz");
  EXPECT_EQ(outcome.status, 0) << outcome.err;
}

TEST(LiveCommands, AKilledRecordingStillOpens) {
  const TempDir folder;
  on_mac(std::format("{}; kill -KILL $!; wait", record_three_samples), folder / "a.gz");
  EXPECT_GE(report_on(folder / "a.gz")["intervals"], 2);
}

TEST(LiveCommands, TheDropInWaitsOutEachInterval) {
  const Outcome outcome = on_mac("mac powermetrics -s gpu_power -i 40 -n 2 -f plist");
  std::size_t reports = 0;
  constexpr std::string_view key = "<key>elapsed_ns</key><integer>";
  for (std::size_t at = outcome.out.find(key); at != std::string::npos; at = outcome.out.find(key, at + 1), ++reports)
    EXPECT_GE(std::stoull(outcome.out.substr(at + key.size())), 40'000'000U);
  EXPECT_EQ(reports, 2U) << outcome.out << outcome.err;
}

// The header is written once the signal is being caught. Linux has no SIGINFO.
TEST(LiveCommands, TheDropInSamplesOnASignalAtIntervalZero) {
  const TempDir folder;
  const Outcome outcome = on_mac(R"sh(mac powermetrics -s gpu_power -i 0 -n 1 -o "$1" &
      until [ -s "$1" ]; do kill -0 $! || exit 9; sleep 0.02; done
      grep -c Sampled "$1"; kill -USR1 $!; wait $! && grep -c Sampled "$1")sh",
                                 folder / "out");
  EXPECT_EQ(outcome.out, "0\n1\n") << outcome.err;
}

} // namespace
