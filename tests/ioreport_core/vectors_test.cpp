#include "ioreport_re/vectors/comparison.h"
#include "ioreport_re/vectors/skip_rules.h"
#include "support/line_reader.h"
#include "tests/common/harness.h"

#include <bit>
#include <cmath>

namespace ioreport::vectors {
namespace {

using namespace uncache::test;
using testing::EndsWith;
using testing::HasSubstr;

// 16 mJ in joules is 0.016.
const std::string scale_vector = R"({"id":"mine","function":"IOReportScaleValue","tags":[],)"
                                 R"("inputs":{"value":"0x10","from":"0x300007c00000000","to":"0x300000000000000"},)"
                                 R"("output":{"return":{"$f":"0x3f90624dd2f1a9fc"}}})";

Outcome verify(const std::string& path) { return run({program_path("ioreport"), "verify", "vectors", path}); }

Outcome verify_text(const std::string& text) {
  const TempDir folder;
  write_file(folder / "mine.jsonl", text);
  return verify(folder.path());
}

TEST(VerifyVectors, AtLeast5000OfApplesPassAndNoneFails) {
  const Outcome outcome = verify(sample_path("vectors"));
  EXPECT_EQ(outcome.status, 0) << outcome.out << outcome.err;
  EXPECT_THAT(outcome.out, testing::ContainsRegex("\n[5-9][0-9]{3} passed, 0 failed, [0-9]+ skipped\n$"));
  for (const SkipRule& rule : skip_rules())
    EXPECT_THAT(outcome.out, HasSubstr(rule.name));
}

TEST(VerifyVectors, TheManualListsEveryRule) {
  const std::string manual = read_file(source_path("docs/verification.md"));
  for (const SkipRule& rule : skip_rules())
    EXPECT_THAT(manual, HasSubstr(std::format("| `{}` |", rule.name)));
}

TEST(VerifyVectors, FailsWhenAnExpectedValueIsChanged) {
  std::string changed = scale_vector;
  changed.replace(changed.find("a9fc"), 4, "a9fd");
  const Outcome outcome = verify_text(scale_vector + "\n" + changed + "\n");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.out, HasSubstr("mine.jsonl:2): return.$f: theirs is \"0x3f90624dd2f1a9fd\""));
  EXPECT_THAT(outcome.out, EndsWith("1 passed, 1 failed\n"));
}

Json changed(const Json& leaf) {
  if (!leaf.is_string())
    return leaf == 1 ? 2 : 1;
  std::string text = leaf;
  if (text.empty())
    return "00";
  text.back() = text.back() == '1' ? '2' : '1';
  return text;
}

bool is_uncompared(const std::string& path, const Json& leaf) {
  const auto lies_under = [&](const char* name) { return path.contains(name); };
  const bool is_nan = path.ends_with("$f") && std::isnan(std::bit_cast<double>(to_word(leaf)));
  return is_nan || leaf.is_null() ||
         std::ranges::any_of(std::array{"/ChannelName", "/UnitLabel", "StateNames", "/QueryOpts"}, lies_under);
}

TEST(VerifyVectors, NoticesAChangeInAnyPartOfEachFunctionsResult) {
  std::map<std::string, int> tried;
  for (const auto& file : std::filesystem::directory_iterator(sample_path("vectors"))) {
    if (file.path().extension() != ".jsonl")
      continue;
    uncache::LineReader reader(file.path());
    while (const std::optional<std::string_view> line = reader.next()) {
      if (reader.line_number() % 5 != 0 || line->size() > 4000)
        continue;
      const Json vector = Json::parse(*line);
      const Call call(vector);
      if (tried[vector["function"]] >= 2 || find_skip_rule(call) != nullptr)
        continue;
      const Json leaves = vector["output"].flatten();
      for (const auto& [path, leaf] : leaves.items()) {
        if (!(path.starts_with("/return") || path.starts_with("/visited")) || is_uncompared(path, leaf))
          continue;
        Json output = vector["output"];
        output[Json::json_pointer(path)] = changed(leaf);
        EXPECT_TRUE(find_difference(call, output)) << vector["id"] << path;
      }
      ++tried[vector["function"]];
    }
  }
  EXPECT_GE(std::ranges::count(tried | std::views::values, 2), 55);
}

TEST(VerifyVectors, ReadsAFileAsPeopleSaveIt) {
  EXPECT_EQ(verify_text("\xEF\xBB\xBF" + scale_vector + "\r\n\r\n" + scale_vector).out, "2 passed, 0 failed\n");
}

TEST(VerifyVectors, FailsIfNoneRan) {
  EXPECT_EQ(verify_text("").status, 1);
  EXPECT_THAT(verify(TempDir().path()).err, HasSubstr("holds no .jsonl"));
}

TEST(VerifyVectors, NamesTheLineThatIsNoVector) {
  for (const std::string& line :
       {std::string("{"), std::string("[]"), std::string(9000, '[') + std::string(9000, ']'),
        std::string(R"({"function":"IOReportCopyAllChannels","inputs":{"options":1e44},"output":{}})"),
        std::string(R"({"function":"IOReportNew","inputs":{},"output":{}})")}) {
    const Outcome outcome = verify_text(std::format("{}\n{}", scale_vector, line));
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, HasSubstr("mine.jsonl:2: not a usable vector"));
  }
}

} // namespace
} // namespace ioreport::vectors
