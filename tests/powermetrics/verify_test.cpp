#include "ioreport_re/recording/recorder.h"
#include "tests/power/bench.h"
#include "tests/powermetrics/scenario_files.h"

#include <csignal>
#include <random>

namespace ioreport::powermetrics {
namespace {

namespace fs = std::filesystem;
using namespace uncache::test;
using testing::ContainsRegex;
using testing::HasSubstr;

Outcome verify(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), {program_path("ioreport"), "verify"});
  return run(arguments);
}

auto fails_because(const std::string& pattern) {
  return testing::AllOf(testing::Field(&Outcome::status, 1), testing::Field(&Outcome::out, ContainsRegex(pattern)));
}

TEST(VerifyScenarios, AllPass) {
  const Outcome outcome = verify({"scenarios", sample_path("scenarios")});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.out, testing::EndsWith("\n40 passed, 0 failed\n"));
}

TEST(VerifyScenarios, FailsWhenAnExpectedValueIsChanged) {
  const auto after_changing = [](const std::string& name, const std::string& file, const char* from, const char* to) {
    const TempDir folder;
    fs::copy(scenario_path(name), folder / name);
    write_file(folder / (name + file), replaced(scenario_file(name + file), from, to));
    return verify({"scenarios", folder.path()});
  };
  EXPECT_THAT(after_changing("m1-idle", "/expected.txt", "CPU Power: 53", "CPU Power: 54"),
              fails_because("is \"CPU Power: 53 mW\", not \"CPU Power: 54 mW\"\n0 passed, 1 failed"));
  EXPECT_THAT(after_changing("m1-idle", "/expected.plist", "52.8467", "52.8468"),
              fails_because("expected.plist: line"));
  EXPECT_THAT(after_changing("fault-stale-energy", "/right.txt", "47 mW", "48 mW"), fails_because("right.txt: line"));
  EXPECT_THAT(after_changing("fault-stale-energy", "/right.json", "0", "1"), fails_because("the status is 0, not 1"));
  EXPECT_THAT(after_changing("fault-stale-energy", "/right.json", "false", "true"), fails_because("no note says why"));
  EXPECT_THAT(verify({"scenarios", TempDir().path()}), fails_because("0 passed, 0 failed"));
}

Outcome verify_scenario_output(const std::string& name, const std::string& file) {
  return verify({"capture", scenario_path(name + file), scenario_path(name + "/machine.json")});
}

TEST(VerifyCapture, ApplesOutputAgreesWithItsOwnScenario) {
  for (const std::string name :
       {"m1-three-samples", "m1-ultra-busy", "m3-max-cluster-offline", "m4-light", "m5-max-busy"})
    for (const std::string file : {"/expected.txt", "/expected.plist"})
      EXPECT_THAT(verify_scenario_output(name, file).out, ContainsRegex("\n[2-9][0-9] passed, 0 failed"))
          << name << file;
}

TEST(VerifyCapture, ApplesKnownFaultsAreNotOurFailures) {
  const Outcome outcome = verify_scenario_output("fault-ultra-ane-zero", "/expected.txt");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.out, HasSubstr("skipped: Apple's program leaves out the ANE"));
  EXPECT_EQ(verify_scenario_output("fault-cluster-idle-exceeds-total", "/expected.txt").status, 0);
  EXPECT_THAT(verify_scenario_output("fault-energy-units-ignored", "/expected.txt"), fails_because("wrong unit"));
}

TEST(VerifyCapture, AnotherTimeOrMachineIsRefused) {
  const std::string output = scenario_path("m1-idle/expected.txt");
  EXPECT_THAT(verify({"capture", output, scenario_path("m1-three-samples/machine.json")}).err,
              HasSubstr("of the same time"));
  EXPECT_THAT(verify({"capture", output, scenario_path("m4-light/machine.json")}).err,
              HasSubstr("is from a MacBookPro17,1"));
}

/// One workload, sampled by two programs at moments of their own.
class TwoSamplers {
public:
  explicit TwoSamplers(unsigned seed) : random_(seed) {
    double watts = 4;
    for (int step = 0; step < 16'000; ++step) { // a millisecond each
      if (random_() % 300 == 0)
        watts = 4 + static_cast<double>(random_() % 200) / 100;
      millijoules_.push_back(millijoules_.back() + watts);
    }
    bench_.table("voltage-states5-sram", {1'000'000, 3'000'000}).energy("CPU Energy", 0);
    bench_.states(names::core_states, "PCPU0", test::Bench::all_in(0, 2));
    bench_.machine.sysctls = {
        {"hw.model", "Mac"}, {"kern.osversion", "26A"}, {"kern.bootargs", ""}, {"kern.boottime", 0}};
  }

  Outcome compare(std::size_t our_interval, std::size_t apples_interval, double apples_error) {
    const TempDir folder;
    record(folder / "ours", 0, 15'900, our_interval, 1);
    record(folder / "apples", 1100 + random_() % 1000, 14'000, apples_interval, apples_error);
    run({program_path("ioreport"), "powermetrics", "--replay", folder / "apples", "-s", "cpu_power", "-o",
         folder / "output"});
    return verify({"capture", folder / "output", folder / "ours"});
  }

private:
  void record(const std::string& path, std::size_t from, std::size_t to, std::size_t interval, double error) {
    Recorder recorder(path, bench_.machine);
    Snapshot snapshot = bench_.before;
    for (std::size_t now = from; now < to; now += interval + random_() % 12) {
      snapshot.ticks = test::Bench::start + now * test::second / 1000;
      snapshot.unix_ns = 1'800'000'000'123'000'000 + static_cast<std::int64_t>(now) * 1'000'000;
      snapshot.elements[0] = {.type = snapshot.elements[0].type,
                              .values = {static_cast<std::uint64_t>(millijoules_[now] * error)}};
      const auto fast = static_cast<std::uint64_t>(millijoules_[now] * 2000);
      snapshot.elements[1].values[slot::residency] = now * 20'000 - fast;
      snapshot.elements[2].values[slot::residency] = now * 4000;
      snapshot.elements[3].values[slot::residency] = fast;
      recorder.append(snapshot);
    }
    recorder.finish();
  }

  std::mt19937 random_;
  std::vector<double> millijoules_{0};
  test::Bench bench_;
};

TEST(VerifyCapture, WindowsThatDoNotCoincideAgreeButATenthTooMuchFails) {
  for (unsigned seed = 0; seed < 6; ++seed) {
    for (const auto& [ours, apples] : {std::pair{100U, 900U}, {1000U, 100U}, {500U, 1000U}}) {
      TwoSamplers samplers(seed);
      EXPECT_THAT(samplers.compare(ours, apples, 1).out, HasSubstr("\n4 passed, 0 failed")) << seed << ' ' << ours;
      EXPECT_THAT(samplers.compare(ours, apples, 1.1), fails_because("CPU power.*FAILED: Apple's is [0-9.]+% higher"));
    }
  }
}

/// verify live, beside a stand-in powermetrics that plays a scenario.
class VerifyLive : public testing::Test {
protected:
  Outcome beside(const std::string& script, std::vector<std::string> options = {}) {
    write_file(folder / "played", played);
    write_file(folder / "powermetrics", "#!/bin/sh\ncd \"$(dirname \"$0\")\"\n" + script + "\n");
    fs::permissions(folder / "powermetrics", fs::perms::owner_all);
    options.insert(options.begin(), {"live", "--replay", scenario_path(name + "/machine.json"), "--powermetrics",
                                     folder / "powermetrics"});
    return verify(options);
  }

  TempDir folder;
  std::string name = "m1-idle";
  std::string played = scenario_file(name + "/expected.plist");
};

TEST_F(VerifyLive, AgreementPassesAndCanBeSavedAndComparedAgain) {
  const Outcome live = beside("echo \"$@\" >arguments; cat played", {"--save", folder / "kept"});
  EXPECT_EQ(live.status, 0) << live.out;
  EXPECT_THAT(live.out, testing::EndsWith("26 passed, 0 failed, 1 skipped\n"));
  EXPECT_EQ(read_file(folder / "arguments"), "-s cpu_power,gpu_power -f plist -i 900 -n 12\n");
  EXPECT_THAT(verify({"capture", folder / "kept/powermetrics.plist", folder / "kept/recording.jsonl.gz"}).out,
              testing::EndsWith("26 passed, 0 failed\n"));
  EXPECT_THAT(beside("true", {"--save", folder / "kept"}).err, HasSubstr("is not empty"));
}

TEST_F(VerifyLive, ATenthTooMuchFails) {
  EXPECT_THAT(beside("sed s/52.8467/58.1314/ played"), fails_because("CPU power[^\n]*FAILED: Apple's is 10.0% higher"));
}

TEST_F(VerifyLive, AWrongUnitFails) {
  EXPECT_THAT(beside("sed s/52.8467/0.0528467/ played"),
              fails_because("CPU power[^\n]*factor of 1000, so one has the wrong unit"));
}

TEST_F(VerifyLive, AMissingClusterFails) {
  const std::size_t from = played.find("<dict>\n<key>name</key><string>P-Cluster");
  played.erase(from, played.find("</array>\n<key>cpu_energy") - from);
  EXPECT_THAT(beside("cat played"), fails_because("P-Cluster frequency +FAILED: this cluster is missing from Apple's"));
}

TEST_F(VerifyLive, AChildThatDiesFails) {
  EXPECT_THAT(beside("cat played; kill -KILL $$"), fails_because("died from signal 9"));
  EXPECT_THAT(beside("exit 1"), fails_because("ended with status 1"));
  EXPECT_THAT(beside("true"), fails_because("holds no report"));
}

TEST_F(VerifyLive, AnInterruptEndsEvenAChildThatResists) {
  EXPECT_THAT(beside("trap '' TERM; echo $$ >pid; kill -TERM $PPID; exec sleep 60"), fails_because("interrupted"));
  EXPECT_EQ(::kill(std::stoi(read_file(folder / "pid")), 0), -1);
}

} // namespace
} // namespace ioreport::powermetrics
