#include "tests/common/harness.h"

namespace {

using namespace uncache::test;
using nlohmann::json;
using testing::HasSubstr;
using testing::StartsWith;

const std::string small_library = UNCACHE_BUILD_DIR "/tests/emulator/small_library.dylib";

Outcome verify(const std::string& dylib, std::vector<std::string> options = {}) {
  options.insert(options.begin(), {program_path("ioreport"), "verify", "binary", dylib, "--cases", "20"});
  return run(options);
}

/// The rows of --json, by function.
std::map<std::string, json> results_for(const std::string& dylib, std::vector<std::string> options = {}) {
  options.emplace_back("--json");
  std::map<std::string, json> results;
  for (const json& row : verify(dylib, options).rows())
    results[row["function"].get<std::string>().substr(std::string_view("IOReport").size())] = row;
  return results;
}

json small(const std::string& function) {
  static const std::map<std::string, json> results = results_for(small_library);
  return results.at(function);
}

std::string text(const json& value) { return value.is_string() ? value.get<std::string>() : value.dump(); }

TEST(VerifyBinary, ARightFunctionAgreesOnEveryCase) {
  EXPECT_EQ(small("ChannelGetChannelID")["verdict"], "agrees");
  EXPECT_EQ(small("ChannelGetChannelID")["agreeing"], 20);
}

TEST(VerifyBinary, EachCallStartsFromACleanState) { EXPECT_EQ(small("ChannelGetFormat")["verdict"], "agrees"); }

TEST(VerifyBinary, AWrongFunctionDiffersWithTheSmallestInput) {
  const json result = small("ChannelGetCategories");
  EXPECT_EQ(result["verdict"], "differs");
  EXPECT_GT(result["agreeing"], 0);
  EXPECT_EQ(result["difference"], "return: theirs is 0, ours is 256");
  EXPECT_EQ(json::parse(text(result["input"]))["inputs"]["channel"],
            json::parse(R"({"DriverID": {"$i": "0x0"}, "DriverName": "a",
                            "LegendChannel": [{"$i": "0x0"}, {"$i": "0x1000000"}]})"));
}

TEST(VerifyBinary, StopsCodeThatRunsAwayOrReachesForTheHost) {
  EXPECT_THAT(text(small("ChannelGetDriverID")["difference"]), HasSubstr("limit of 2000000 instructions"));
  EXPECT_THAT(text(small("ChannelGetUnit")["difference"]), HasSubstr("limit of 16 MiB"));
  EXPECT_THAT(text(small("StateGetCount")["difference"]), HasSubstr("makes a system call"));
  EXPECT_THAT(text(small("StateGetCurrent")["difference"]), HasSubstr("touches 0x8,"));
}

TEST(VerifyBinary, SaysWhyAFunctionWasNotRun) {
  for (const auto& [function, reason] : {std::pair("ChannelGetGroup", "calls fopen"),
                                         {"ChannelGetSubGroup", "reads the variable kCFNull"},
                                         {"SomethingNew", "no counterpart"},
                                         {"CreateSamples", "does not export"}}) {
    EXPECT_EQ(small(function)["verdict"], "not run");
    EXPECT_THAT(text(small(function)["reason"]), HasSubstr(reason));
  }
}

TEST(VerifyBinary, TakesOutsideAddressesFromANamesFile) {
  const TempDir folder;
  write_file(folder / "names", "\xEF\xBB\xBF# an island and a slot\r\n\r\n"
                               "0x10000000\t_CFDictionaryGetValue \r\n20000000 &_kCFAllocatorDefault");
  EXPECT_EQ(small("ChannelGetDriverName")["verdict"], "differs");
  EXPECT_EQ(results_for(small_library, {"--names", folder / "names"})["ChannelGetDriverName"]["verdict"], "agrees");
}

TEST(VerifyBinary, NamesTheLineOfABadNamesFile) {
  const TempDir folder;
  for (const char* line : {"_free 0x20", "0x20", "0x20 _a _b", "0x10 _again"}) {
    write_file(folder / "names", std::format("0x10 _free\n{}\n", line));
    EXPECT_THAT(verify(small_library, {"--names", folder / "names"}).err, HasSubstr("names:2: "));
  }
}

TEST(VerifyBinary, SavesVectorsThatShowTheSameDifferences) {
  const TempDir folder;
  const Outcome first = verify(small_library, {"--save", folder / "first.jsonl"});
  EXPECT_EQ(first.status, 1);
  EXPECT_THAT(first.out, testing::ContainsRegex("\n[0-9]+ passed, [1-9][0-9]* failed, [0-9]+ skipped\n$"));
  const int wrong = small("ChannelGetCategories")["differing"];
  EXPECT_THAT(run({program_path("ioreport"), "verify", "vectors", folder / "first.jsonl"}).out,
              testing::EndsWith(std::format("\n{} passed, {} failed\n", 60 - wrong, wrong)));

  verify(small_library, {"--save", folder / "again.jsonl"});
  verify(small_library, {"--save", folder / "other.jsonl", "--seed", "2"});
  EXPECT_EQ(read_file(folder / "again.jsonl"), read_file(folder / "first.jsonl"));
  EXPECT_NE(read_file(folder / "other.jsonl"), read_file(folder / "first.jsonl"));
  EXPECT_THAT(verify(small_library, {"--save", folder / "first.jsonl"}).err, HasSubstr("exists already"));
}

TEST(VerifyBinary, RefusesAFileThatIsNoLibrary) {
  const TempDir folder;
  write_file(folder / "cut.dylib", read_file(small_library).substr(0, 2000));
  write_file(folder / "text.dylib", "not a library");
  for (const char* name : {"cut.dylib", "text.dylib", "absent.dylib"}) {
    const Outcome outcome = verify(folder / name);
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, testing::AllOf(StartsWith("ioreport: "), HasSubstr(name)));
  }
}

TEST(VerifyBinary, SaysWhenTheEmulatorIsNotInstalled) {
  const TempDir folder;
  std::filesystem::copy(program_path("ioreport"), folder / "ioreport");
  const Outcome outcome = run({"env", "PATH=" + folder / "", folder / "ioreport", "verify", "binary", small_library});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("ioreport-emulator is not installed"));
}

TEST(VerifyBinary, OnlyTheEmulatorLinksUnicorn) {
  EXPECT_TRUE(read_file(program_path("ioreport-emulator")).contains("uc_emu_start"));
  EXPECT_FALSE(read_file(program_path("ioreport")).contains("uc_emu_start"));
}

/// Extracts libIOReport from a sample cache into `folder`.
std::string extract(const std::string& cache, const TempDir& folder) {
  const Outcome outcome =
      run({program_path("uncache"), "-c", sample_path("caches/" + cache), "extract", "libIOReport", "-o", folder / ""});
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  return folder / "usr/lib/libIOReport.dylib";
}

class ExtractedLibrary : public testing::TestWithParam<const char*> {};

// The sample caches hold a look-alike of Apple's library, so some functions have to differ. Those that agree have run
// through the stubs, the GOT and the constant strings that the extractor rebuilt.
TEST_P(ExtractedLibrary, RunsAndItsDifferencesAreFound) {
  const TempDir folder;
  const std::map<std::string, json> results = results_for(extract(GetParam(), folder));
  for (const char* function : {"ChannelGetChannelID", "ChannelGetFormat", "ChannelGetDriverName", "ChannelGetGroup"})
    EXPECT_EQ(results.at(function)["agreeing"], 20) << results.at(function);
  EXPECT_THAT(text(results.at("StateGetNameForIndex")["difference"]), HasSubstr("theirs is \"state 0\""));
  EXPECT_THAT(text(results.at("CreateSamplesDelta")["difference"]), HasSubstr("IsDelta"));
  for (const auto& [function, result] : results)
    EXPECT_THAT(text(result["difference"]), testing::Not(HasSubstr("crashes"))) << function;
}

INSTANTIATE_TEST_SUITE_P(Caches, ExtractedLibrary,
                         testing::Values("macos-arm64e", "macos-arm64e-islands", "macos-arm64e-far", "macos11-arm64e",
                                         "macos27-arm64e", "ios-arm64", "ios27-arm64e_x1"));

TEST(VerifyBinary, RefusesCodeForAnotherProcessor) {
  const TempDir folder;
  EXPECT_THAT(verify(extract("macos-x86_64", folder)).err, HasSubstr("holds x86_64 code"));
}

} // namespace
