#include "tests/powermetrics/scenario_files.h"

// The drop-in as a program: its options, statuses and signals, and the command lines of the tools that run it.
namespace ioreport::powermetrics {
namespace {

using namespace uncache::test;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

/// An M1 with three intervals of every sampler.
class DropIn : public testing::Test {
protected:
  DropIn() {
    const auto extras = nlohmann::json::parse(scenario_file("other-samplers/machine.json"))["readings"];
    for (std::size_t index = 0; nlohmann::json& reading : machine["readings"]) {
      nlohmann::json full = extras[std::min(index++, extras.size() - 1)];
      full.update(reading);
      reading = full;
    }
  }

  /// Runs a shell line in the folder, where `powermetrics` is the program under that name.
  Outcome shell(const std::string& line) {
    write_file(folder / "machine.json", machine.dump());
    return run(
        {"sh", "-c",
         R"(cd "$1" && ln -sf "$2" powermetrics && export PATH="$1:$PATH" IOREPORT_REPLAY=machine.json; )" + line, "sh",
         folder.path().string(), program_path("ioreport")});
  }

  /// The same, for a line that must succeed.
  std::string output(const std::string& line) {
    const Outcome outcome = shell(line);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return outcome.out;
  }

  /// The last document of a plist.
  std::string last_document(const std::string& line) {
    const std::string all = output(line);
    EXPECT_EQ(occurrences(all, std::string_view("</plist>\n\0<?xml", 15)), occurrences(all, "<?xml") - 1);
    EXPECT_TRUE(all.ends_with("\n</plist>\n"));
    return all.substr(all.rfind('\0') + 1);
  }

  /// Sends a signal while the program is blocked in the middle of writing its first document.
  std::string signalled(const std::string& signal, const std::string& options) {
    machine["sysctl"]["kern.bootargs"] = std::string(300'000, 'x'); // more than a pipe holds
    // The last cat makes the shell wait until the reader in the background has passed everything on.
    return output(std::format("rm -f pipe; mkfifo pipe; sh -c '(dd bs=1 count=1; kill -{} $$; cat) <pipe & "
                              "exec powermetrics -s thermal -f plist {} -o pipe' | cat",
                              signal, options));
  }

  TempDir folder;
  nlohmann::json machine = nlohmann::json::parse(scenario_file("m1-three-samples/machine.json"));
};

void expect_keys(const std::string& document, std::string_view type, std::initializer_list<std::string_view> keys) {
  const std::string joined = replaced(document, "</key>\n", "</key>");
  for (const std::string_view key : keys)
    EXPECT_TRUE(joined.contains(std::format("<key>{}</key><{}>", key, type))) << key;
}

TEST_F(DropIn, IsTheSameUnderEitherNameAndWithReplayOnEitherSide) {
  const std::string file = scenario_path("m1-idle/machine.json");
  const std::string options = " -s cpu_power,gpu_power,ane_power,thermal -n 1";
  for (const std::string& line :
       {"IOREPORT_REPLAY=" + file + " powermetrics", "\"$2\" --replay " + file + " powermetrics",
        "\"$2\" --replay=" + file + " powermetrics", "\"$2\" powermetrics --replay " + file})
    EXPECT_EQ(output(line + options), scenario_file("m1-idle/expected.txt")) << line;
}

TEST_F(DropIn, BadUsageHasApplesStatusAndWords) {
  struct Case {
    std::string options;
    std::string message;
    bool usage;
  };
  for (const auto& [options, message, usage] :
       std::vector<Case>{{"--samplers cpu_power,bandwidth", "unrecognized sampler: bandwidth", false},
                         {"-s smc", "unrecognized sampler: smc", false},
                         {"-s thermal,,disk", "unrecognized sampler: \n", false},
                         {"-U tasks", "unrecognized unhide option: tasks", false},
                         {"-t x", "wakeup cost must be positive integer, got x", false},
                         {"-o no/such/folder", "can't open output file for writing", false},
                         {"-o machine.json", "can't open output file for writing", false},
                         {"-r size", "unrecognized order: size", true},
                         {"word --bogus", "unrecognized option `--bogus'", true},
                         {"-xzA", "unrecognized option `-z'", true},
                         {"-n", "option `-n' requires an argument", true}}) {
    const Outcome outcome = shell("powermetrics " + options);
    EXPECT_EQ(outcome.status, 64) << options;
    EXPECT_THAT(outcome.err, testing::StartsWith("powermetrics: " + message));
    EXPECT_EQ(outcome.err.contains("Usage:"), usage) << options;
    EXPECT_EQ(outcome.out, "");
  }
  EXPECT_THAT(output("powermetrics -h"), HasSubstr("Examples:"));
}

TEST_F(DropIn, AMissingSysctlIsStatus71) {
  machine["sysctl"].erase("hw.model");
  const Outcome outcome = shell("powermetrics");
  EXPECT_EQ(outcome.status, 71);
  EXPECT_EQ(outcome.err, "powermetrics: sysctl hw.model failed with errno = 2\n");
}

TEST_F(DropIn, CountsAreReadAsApplesProgramReadsThem) {
  for (const auto& [count, reports] : {std::pair{"0", 0U}, {"-2", 0U}, {"0x2", 2U}, {"1.5", 3U}, {"-1", 3U}, {"9", 3U}})
    EXPECT_EQ(occurrences(output(std::format("powermetrics -s thermal -n {}", count)), "Sampled"), reports) << count;
}

TEST_F(DropIn, SamplersPrintOnceAndInApplesOrderWithinEachList) {
  EXPECT_THAT(output("powermetrics -n1 -s gpu_power,disk -s thermal,disk -s battery | grep -o '^\\*\\*\\*\\* "
                     "[A-Z][a-zA-Z]*' | tr -d '* \\n'"),
              "DiskGPUThermalBattery");
  EXPECT_THAT(output("powermetrics -n1"), testing::AllOf(HasSubstr("Running tasks"), Not(HasSubstr("Thermal"))));
  EXPECT_THAT(output("powermetrics -n1 -s disk -A"), testing::AllOf(HasSubstr("Thermal"), Not(HasSubstr("Device"))));
}

TEST_F(DropIn, AShrinkingTotalSkipsItsSectionWithOneNote) {
  machine["readings"][1]["interfaces"].erase(0);
  machine["readings"][3]["interfaces"].erase(0);
  const Outcome outcome = shell("powermetrics -s network");
  EXPECT_EQ(occurrences(outcome.out, "Network activity"), 1U);
  EXPECT_EQ(outcome.err, "powermetrics: network activity is left out: its counter went backwards (reset)\n");
}

TEST_F(DropIn, TextFromTheMachineStaysText) {
  machine["sysctl"]["kern.bootargs"] = "\x1b[2J \"a\" </string>";
  EXPECT_THAT(output("powermetrics -n0"), HasSubstr("Boot arguments: \\x1b[2J"));
  EXPECT_THAT(output("powermetrics -n1 -f PLIST"), HasSubstr("<string>\\x1b[2J \"a\" &lt;/string&gt;</string>"));
}

TEST_F(DropIn, AFullDiskIsAnError) {
  if (!std::filesystem::exists("/dev/full"))
    GTEST_SKIP();
  const Outcome outcome = shell("powermetrics -s thermal -o /dev/full");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("No space left"));
}

TEST_F(DropIn, ASignalToStopFinishesTheReportAndGivesTheSummary) {
  for (const std::string signal : {"TERM", "HUP", "INT"}) {
    const std::string out = signalled(signal, "--show-usage-summary");
    EXPECT_EQ(occurrences(out, "<key>is_delta</key><true/>"), 1U) << signal;
    EXPECT_EQ(occurrences(out, "</plist>\n"), 2U) << signal;
  }
}

TEST_F(DropIn, SigioDoesNotStopIt) { EXPECT_EQ(occurrences(signalled("IO", ""), "</plist>\n"), 3U); }

using Consumer = DropIn;

void expect_asitops_keys(const std::string& document) {
  expect_keys(document, "integer", {"cpu_energy", "gpu_energy", "ane_energy", "cpu"});
  expect_keys(document, "real", {"combined_power", "freq_hz", "idle_ratio"});
  expect_keys(document, "string", {"thermal_pressure", "name"});
  expect_keys(document, "array", {"clusters", "cpus"});
  expect_keys(document, "dict", {"processor", "gpu"});
  EXPECT_THAT(document, testing::AllOf(HasSubstr(">E-Cluster<"), HasSubstr(">P-Cluster<"), Not(HasSubstr("nan"))));
}

TEST_F(Consumer, Asitop) {
  const std::string line = "nice -n 10 powermetrics --samplers cpu_power,gpu_power,thermal -o log -f plist -i 1000 && ";
  expect_asitops_keys(last_document(line + "cat log"));
  EXPECT_EQ(output(line + "grep -a timestamp log"), output("grep -a timestamp log | sort"));
}

TEST_F(Consumer, Pumas) {
  const std::string document =
      last_document("powermetrics --sample-rate 1000 --samplers cpu_power,gpu_power,thermal -f plist");
  expect_asitops_keys(document);
  expect_keys(document, "integer", {"elapsed_ns", "freq"});
  EXPECT_EQ(occurrences(document, "<key>dvfm_states</key>"), 2U + 8 + 1);
  EXPECT_THAT(document, HasSubstr("<key>cpu</key><integer>7</integer>"));
  EXPECT_EQ(output("powermetrics -n1 -s cpu_power,gpu_power,thermal -f plist | tail -n 10 | sed -n /idle_ratio/p"), "");
}

TEST_F(Consumer, MactopWithPlists) {
  const std::string document = last_document(
      "powermetrics --samplers cpu_power,gpu_power,thermal,network,disk --show-initial-usage -f plist -i 1000");
  expect_keys(document, "real",
              {"cpu_power", "gpu_power", "combined_power", "freq_hz", "idle_ratio", "ibyte_rate", "obyte_rate",
               "ipacket_rate", "opacket_rate", "rbytes_per_s", "wbytes_per_s", "rops_per_s", "wops_per_s"});
  expect_keys(document, "string", {"thermal_pressure"});
}

TEST_F(Consumer, MactopWithText) {
  const std::string text = output("powermetrics --samplers cpu_power,gpu_power,thermal,network,disk --show-process-gpu "
                                  "--show-process-energy --show-initial-usage --show-process-netstats -i 1000");
  for (const char* line :
       {"\nE-Cluster HW active residency:", "\nP-Cluster HW active frequency:", "\nCPU 7 active residency:",
        "\nGPU HW active residency:", "\nout: ", "\nin:  ", "\nread: ", "\nwrite: "})
    EXPECT_EQ(occurrences(text, line), 4U) << line;
}

TEST_F(Consumer, CodeCarbon) {
  const Outcome probe = shell("powermetrics --samplers cpu_power -n 1 -i 1 -o /dev/null");
  EXPECT_EQ(probe.status, 0);
  EXPECT_EQ(probe.out + probe.err, "");
  EXPECT_EQ(output("powermetrics -n 10 '' --samplers cpu_power --format csv -i 100 -o log && "
                   "grep -cE '^CPU Power: [0-9]+ mW$' log && grep -cE '^GPU Power: [0-9]+ mW$' log"),
            "3\n3\n");
}

TEST_F(Consumer, Carbontracker) {
  EXPECT_THAT(output("powermetrics -n 1 -i 100 --samplers all"),
              ContainsRegex("CPU Power: [0-9]+ mW\nGPU Power: [0-9]+ mW\nANE Power: [0-9]+ mW\n"));
}

TEST_F(Consumer, JoularJx) {
  EXPECT_EQ(occurrences(output("powermetrics --samplers cpu_power -i 1000"), " Power: "), 3U * 3);
}

TEST_F(Consumer, GreenMetricsTool) {
  const std::string document =
      last_document("powermetrics -i 100 --show-process-io --show-process-gpu --show-process-netstats "
                    "--show-process-energy --show-process-coalition -f plist -b 0");
  expect_keys(document, "array", {"coalitions"});
  expect_keys(document, "integer", {"elapsed_ns"});
  expect_keys(document, "real", {"cpu_power", "gpu_power"});
}

TEST_F(Consumer, ChromiumsBenchmark) {
  const std::string document = last_document(
      "powermetrics -f plist --samplers tasks,cpu_power,gpu_power,thermal,disk,network --show-process-coalition "
      "--show-process-gpu --show-process-energy -i 10000 --output-file log && cat log");
  expect_keys(document, "array", {"coalitions"});
  expect_keys(document, "dict", {"processor", "gpu", "disk", "network"});
}

} // namespace
} // namespace ioreport::powermetrics
