#include "tests/common/harness.h"

namespace {

using namespace testing;
using namespace uncache::test;
using uncache::test::TempDir;

const std::string tiny = source_path("samples/recordings/version-1.jsonl");
const std::string demo = source_path("samples/recordings/demo.jsonl.gz");

Outcome ioreport(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), program_path("ioreport"));
  return run(arguments);
}

/// In the script, $0 is the program, $1 the demo recording and $2 `file`.
Outcome shell(const std::string& script, const std::string& file = "") {
  return run({"sh", "-c", script, program_path("ioreport"), demo, file});
}

nlohmann::json metric(const Outcome& report, const std::string& name) {
  for (const nlohmann::json& row : report.rows())
    if (row.value("metric", "") == name)
      return row;
  return {};
}

#ifndef __APPLE__
TEST(Commands, WithoutAMacTheyPointToReplay) {
  for (const char* command : {"channels", "sample", "top"})
    EXPECT_THAT(ioreport({command}), FieldsAre(1, "", AllOf(HasSubstr("needs a Mac"), HasSubstr("--replay"))));
}
#endif

TEST(Commands, WrongUsageGivesStatus2) {
  for (std::vector<std::string> arguments : std::vector<std::vector<std::string>>{{"sample", "--json", "--csv"},
                                                                                  {"sample", "-i", "0"},
                                                                                  {"top", "--speed", "0"},
                                                                                  {"record"},
                                                                                  {"report", "--json", "--html"}}) {
    arguments.insert(arguments.end(), {"--replay", tiny});
    EXPECT_EQ(ioreport(arguments).status, 2) << arguments[0];
  }
}

TEST(Channels, ListsGroupFormatAndUnit) {
  const std::vector rows = ioreport({"channels", "energy", "--json", "--replay", tiny}).rows();
  ASSERT_THAT(rows, SizeIs(1));
  EXPECT_EQ(rows[0]["group"], "Energy Model");
  EXPECT_EQ(rows[0]["subgroup"], nullptr);
  EXPECT_EQ(rows[0]["format"], "simple");
  EXPECT_EQ(rows[0]["unit"], "mJ");
  EXPECT_THAT(ioreport({"channels", "Latancy", "--replay", tiny}).err, HasSubstr("did you mean Latency"));
}

TEST(Sample, WhatIsUnknownIsNeverZero) {
  const std::vector rows = ioreport({"sample", "--json", "--cores", "--replay", tiny}).rows();
  ASSERT_THAT(rows, SizeIs(2));
  EXPECT_EQ(rows[0]["time"], "2027-01-05T09:30:01.000Z");
  EXPECT_EQ(rows[0]["cpu_power_w"], 2.5);
  EXPECT_EQ(rows[0]["cpu_0_load_percent"], 75);
  EXPECT_EQ(rows[0]["combined_power_status"], "partial");
  EXPECT_EQ(rows[0]["gpu_power_w"], nullptr);
  EXPECT_EQ(rows[1]["cpu_power_w"], nullptr);
  EXPECT_EQ(rows[1]["cpu_power_status"], "stale");
  EXPECT_THAT(ioreport({"sample", "--replay", tiny}).out,
              AllOf(HasSubstr("10:30:01"), ContainsRegex("CPU +2.50 W +75.0%"), ContainsRegex("CPU +stale"),
                    HasSubstr("10.00 s asleep")));
  EXPECT_THAT(ioreport({"sample", "--csv", "--replay", tiny}).out,
              AllOf(StartsWith("time,seconds,slept_seconds,thermal_pressure,cpu_power_w,cpu_power_status,"),
                    HasSubstr(",1,0,Moderate,2.5,known,"), HasSubstr(",1,10,,,stale,")));
}

TEST(Sample, ShowsRawChannelsOfEveryFormat) {
  EXPECT_EQ(ioreport({"sample", "--csv", "-n", "1", "-c", "*", "--replay", tiny}).out,
            "time,seconds,group,subgroup,name,item,value,change,unit,watts,percent,status\n"
            "2027-01-05T09:30:01.000Z,1,Energy Model,,CPU Energy,,7500,2500,mJ,2.5,,known\n"
            "2027-01-05T09:30:01.000Z,1,CPU Stats,CPU Core Performance "
            "States,ECPU0,IDLE,24000000,6000000,24Mticks,,25,known\n"
            "2027-01-05T09:30:01.000Z,1,CPU Stats,CPU Core Performance "
            "States,ECPU0,V0P0,24000000,18000000,24Mticks,,75,known\n"
            "2027-01-05T09:30:01.000Z,1,,,Latency,0..10,6,2,hits,,,known\n"
            "2027-01-05T09:30:01.000Z,1,,,Queues,0,4,-3,,,,known\n"
            "2027-01-05T09:30:01.000Z,1,,,Queues,1,-8,0,,,,known\n");
  EXPECT_THAT(ioreport({"sample", "-c", "CPU Enrgy", "--replay", tiny}),
              FieldsAre(1, "", HasSubstr("did you mean CPU Energy")));
}

TEST(Sample, JoinsRecordedIntervalsUpToTheOneAskedFor) {
  const std::vector rows = ioreport({"sample", "--json", "-i", "30000", "--replay", demo}).rows();
  ASSERT_THAT(rows, SizeIs(4));
  EXPECT_NEAR(rows[0]["seconds"], 30, 0.1);
}

TEST(Sample, EndsQuietlyWhenItsPipeCloses) {
  EXPECT_THAT(shell(R"("$0" sample --json --cores --replay "$1" | head -c 1)"), FieldsAre(0, "{", ""));
}

TEST(Report, EnergyIsTheDifferenceOfTheRawCounter) {
  const std::vector counter = ioreport({"sample", "--json", "-c", "GPU Energy", "--replay", demo}).rows();
  const double nanojoules = counter.back()["value"].get<double>() - counter.front()["value"].get<double>() +
                            counter.front()["change"].get<double>();
  EXPECT_NEAR(metric(ioreport({"report", demo, "--json"}), "gpu_power_w")["joules"], nanojoules / 1e9, 0.01);
}

TEST(Report, SaysWhatItsTotalsLack) {
  EXPECT_THAT(ioreport({"report", tiny}).out,
              AllOf(HasSubstr("10.00 s asleep"), HasSubstr("CPU only; known for 50% of the time, otherwise stale"),
                    HasSubstr("not from a meter")));
}

TEST(Report, TakesSavedOutputOfPowermetrics) {
  const TempDir folder;
  for (const char* format : {"text", "plist"}) {
    const std::string saved =
        ioreport({"--replay", demo, "powermetrics", "-s", "cpu_power", "-n", "119", "-f", format}).out;
    write_file(folder / "saved", "me@mac ~ % sudo powermetrics\n" + saved);
    EXPECT_NEAR(metric(ioreport({"report", folder / "saved", "--json"}), "combined_power_w")["joules"],
                metric(ioreport({"report", demo, "--json"}), "combined_power_w")["joules"], 0.5);
  }
}

TEST(Report, ThePageHasChartsAndLoadsNothing) {
  const std::string page = ioreport({"report", demo, "--html"}).out;
  EXPECT_THAT(page, AllOf(HasSubstr("<svg"), HasSubstr("Load of each core"), HasSubstr("Simulated")));
  for (const char* outside : {"http:", "https:", "src=", "href=", "url(", "nan"})
    EXPECT_THAT(page, Not(HasSubstr(outside)));
}

TEST(Commands, NamesFromARecordingStayText) {
  const TempDir folder;
  std::string text = read_file(tiny);
  for (const std::string_view name : {"Simulated chip", "Queues"})
    text.replace(text.find(name), name.size(), R"(=1+<img>\u001b[2J)");
  const std::string file = folder / "a.jsonl";
  write_file(file, text);
  for (const std::vector<std::string>& arguments :
       std::vector<std::vector<std::string>>{{"channels"},
                                             {"top"},
                                             {"report"},
                                             {"report", "--json"},
                                             {"sample", "-c", "*"},
                                             {"sample", "-c", "*", "--csv"}}) {
    std::vector<std::string> line{"--replay", file};
    line.append_range(arguments);
    EXPECT_THAT(ioreport(line).out, AllOf(HasSubstr("=1+"), Not(HasSubstr("\x1b")), Not(HasSubstr(",=1"))))
        << arguments[0];
  }
  EXPECT_THAT(ioreport({"report", file, "--html"}).out, AllOf(HasSubstr("&lt;img"), Not(HasSubstr("<img"))));
}

TEST(Record, ACopyGivesTheSameReport) {
  const TempDir folder;
  EXPECT_THAT(ioreport({"record", "-o", folder / "a.gz", "--replay", demo}).out, ContainsRegex("\nEnergy: [0-9]+ J"));
  EXPECT_EQ(ioreport({"report", folder / "a.gz"}).out, ioreport({"report", demo}).out);
}

TEST(Record, KeepsAFileUnlessForcedAndAlwaysItsOwnInput) {
  const TempDir folder;
  const std::string file = folder / "a.jsonl";
  write_file(file, "precious");
  EXPECT_THAT(ioreport({"record", "-o", file, "--replay", tiny, "--", "echo", "ran"}),
              FieldsAre(1, "", HasSubstr("--force")));
  EXPECT_EQ(read_file(file), "precious");
  EXPECT_EQ(ioreport({"record", "-o", file, "--force", "--replay", tiny}).status, 0);
  EXPECT_THAT(ioreport({"record", "-o", file, "--force", "--replay", file}),
              FieldsAre(1, "", HasSubstr("being replayed")));
}

TEST(Record, TheCommandGetsItsOwnOptions) {
  const TempDir folder;
  EXPECT_THAT(ioreport({"record", "-o", folder / "a", "--replay", tiny, "--", "printf", "%s|", "-o", "--json", "top",
                        "[a,b]", "", "--", "--help"})
                  .out,
              StartsWith("-o|--json|top|[a,b]||--|--help|"));
}

TEST(Record, ACommandThatCannotStartLeavesNoFile) {
  const TempDir folder;
  EXPECT_THAT(ioreport({"record", "-o", folder / "a", "--replay", tiny, "--", folder / "absent"}),
              FieldsAre(1, "", HasSubstr("cannot run")));
  EXPECT_TRUE(std::filesystem::is_empty(folder.path()));
}

TEST(Record, AFullDiskKeepsWhatWasWritten) {
  const TempDir folder;
  EXPECT_THAT(shell(R"(ulimit -f 40; exec "$0" record --replay "$1" -o "$2")", folder / "a.gz"),
              FieldsAre(1, "", HasSubstr("cannot write")));
  EXPECT_GT(ioreport({"report", folder / "a.gz", "--json"}).rows().at(0)["intervals"], 5);
}

} // namespace
