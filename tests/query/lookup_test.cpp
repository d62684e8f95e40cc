#include "dsc/cache.h"
#include "symbols/arm64.h"
#include "tests/common/corpus.h"

#include <map>
#include <set>

namespace uncache::test {
namespace {

using nlohmann::json;
using testing::AllOf;
using testing::HasSubstr;
using testing::IsEmpty;

/// The rows for each query, all asked in one run through standard input.
std::map<std::string, std::vector<json>> look_up(const Corpus& corpus, const std::set<std::string>& queries) {
  std::string input;
  for (const std::string& query : queries)
    input += query + '\n';
  const Outcome outcome = corpus.uncache({"lookup", "--json"}, input);
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  std::map<std::string, std::vector<json>> rows;
  for (const json& row : outcome.rows())
    rows[row["query"]].push_back(row);
  return rows;
}

std::string export_address(const json& image, const std::string& name) {
  for (const json& row : image["exports"])
    if (row["name"] == name)
      return row["address"];
  throw Error("the sample has no export {}", name);
}

class LookupOnEveryCache : public CacheTest {};
UNCACHE_ON_EVERY_CACHE(LookupOnEveryCache);

TEST_P(LookupOnEveryCache, FindsEveryExportByName) {
  std::multimap<std::string, json> wanted;
  std::set<std::string> queries;
  for (const json& image : corpus.truth()["images"])
    for (const json& row : image.value("exports", json::array()))
      if (row["address"].is_string())
        wanted.emplace(*queries.insert(row["name"].get<std::string>()).first, row["address"]);
  auto said = look_up(corpus, queries);
  ASSERT_GT(wanted.size(), 300);
  for (const auto& [name, address] : wanted)
    EXPECT_TRUE(std::ranges::any_of(said[name], [&](const json& row) { return row["address"] == address; })) << name;
}

TEST_P(LookupOnEveryCache, NamesAnAddressInsideAFunctionRightlyOrNotAtAll) {
  const json& image = corpus.image("libIOReport");
  std::map<std::uint64_t, std::set<json>> names;
  for (const char* list : {"exports", "local_symbols"})
    for (const json& row : image[list])
      if (list == std::string_view("exports") || corpus.truth()["local_symbols"] != "stripped")
        names[address_of(row["address"])].insert(row["name"]);
  std::set<std::string> queries;
  for (const json& start : image["function_starts"])
    queries.insert(hex(address_of(start) + 1));

  auto said = look_up(corpus, queries);
  for (const json& start : image["function_starts"]) {
    const json row = said[hex(address_of(start) + 1)].at(0);
    const std::set<json>& allowed = names[address_of(start)];
    EXPECT_TRUE(allowed.empty() ? row["symbol"].is_null() : allowed.contains(row["symbol"])) << row;
    EXPECT_EQ(row["offset"], 1);
    EXPECT_EQ(row["image"], image["install_name"]);
    EXPECT_EQ(row["section"], "__text");
  }
}

TEST_P(LookupOnEveryCache, FindsMethodsWithOrWithoutSymbols) {
  std::map<std::string, json> wanted;
  for (const json& cls : corpus.image("PowerMetrics")["objc_classes"])
    for (const json& method : cls["methods"])
      wanted[std::format("{}[{} {}]", method["kind"] == "class" ? '+' : '-', cls["name"].get<std::string>(),
                         method["name"].get<std::string>())] = method["address"];
  std::set<std::string> queries;
  for (const auto& [name, address] : wanted)
    queries.insert({name, address.get<std::string>()});
  auto said = look_up(corpus, queries);
  for (const auto& [name, address] : wanted) {
    EXPECT_EQ(said[name].at(0)["address"], address) << name;
    EXPECT_EQ(said[address].at(0)["symbol"], name);
  }
}

TEST_P(LookupOnEveryCache, SaysWhatAStringHolds) {
  const json& image = corpus.image("libIOReport");
  std::vector<json> references = image.value("data_refs", json::array());
  for (const json& string : image["cfstrings"])
    references.push_back({{"kind", "cfstring"}, {"target", string["address"]}, {"text", string["text"]}});
  std::set<std::string> queries;
  std::erase_if(references, [](const json& row) { return row["kind"] == "got"; });
  for (const json& reference : references)
    queries.insert(reference["target"].get<std::string>());
  auto said = look_up(corpus, queries);
  for (const json& reference : references)
    EXPECT_EQ(said[reference["target"]].at(0)["text"], reference["text"]);
}

// The words of the first `bl` and the first `adrp` and `ldr` tell where the stub and the slot are in each cache.
TEST(Lookup, NamesStubsIslandsAndSharedGotSlots) {
  for (const char* name : {"macos-arm64e", "ios-arm64e-far", "macos27-arm64e"}) {
    const Corpus corpus(name);
    const json& image = corpus.image("libIOReport");
    const dsc::Cache cache(corpus.main_file());
    const auto word_at = [&](Address address) { return cache.read<arm64::Word>(address, "code"); };
    const json& call = image["calls"][0];
    const json load = *std::ranges::find_if(image["data_refs"], [](const json& row) { return row["kind"] == "got"; });
    const Address site = address_of(call["address"]);
    const Address page = address_of(load["address"]);
    const std::string stub = hex(arm64::branch_target(word_at(site), site));
    const std::string slot = hex(arm64::adrp_page(word_at(page), page) + arm64::page_offset(word_at(page + 4)));

    auto said = look_up(corpus, {stub, slot});
    EXPECT_EQ(said[stub].at(0)["kind"], "stub") << name;
    EXPECT_EQ(said[stub].at(0)["symbol"], call["symbol"]);
    EXPECT_EQ(said[stub].at(0)["target"], call["target"]);
    EXPECT_EQ(said[slot].at(0)["kind"], "got") << name;
    EXPECT_EQ(said[slot].at(0)["symbol"], load["symbol"]);
  }
}

class Lookup27 : public testing::Test {
protected:
  [[nodiscard]] std::set<json> symbols_for(const std::string& query) const {
    std::set<json> names;
    for (const json& row : corpus.uncache({"lookup", query, "--json"}).rows())
      names.insert(row["symbol"]);
    return names;
  }

  Corpus corpus{"macos27-arm64e"};
  std::string release = export_address(corpus.image("CoreFoundation"), "_CFRelease");
};

TEST_F(Lookup27, TakesEverySpellingOfAName) {
  using testing::ElementsAre;
  EXPECT_THAT(symbols_for("CFRelease"), ElementsAre("_CFRelease"));
  EXPECT_THAT(symbols_for("_ZN7sensors4makeEPKc"), ElementsAre("__ZN7sensors4makeEPKc"));
  EXPECT_THAT(symbols_for("sensors::make"), ElementsAre("__ZN7sensors4makeEPKc"));
  EXPECT_THAT(symbols_for("sensors::make(char const *)"), ElementsAre("__ZN7sensors4makeEPKc"));
  EXPECT_THAT(symbols_for("-[NSNumber pm_joules]"), ElementsAre("-[NSNumber(PMUnits) pm_joules]"));
}

TEST_F(Lookup27, FollowsAReexportToItsDefiner) {
  const auto rows = corpus.uncache({"lookup", "--image", "libSystem", "memcpy", "--json"}).rows();
  ASSERT_EQ(rows.size(), 1);
  EXPECT_EQ(rows[0]["image"], "/usr/lib/system/libsystem_platform.dylib");
}

TEST_F(Lookup27, TakesTheSlideOffAnAddress) {
  const std::string slid = hex(address_of(release) + 0x1C004);
  const json row = corpus.uncache({"lookup", "--slide", "0x1c000", slid, "--json"}).rows().at(0);
  EXPECT_EQ(row["symbol"], "_CFRelease");
  EXPECT_EQ(row["offset"], 4);
  EXPECT_EQ(row["slid_address"], slid);
  EXPECT_EQ(corpus.uncache({"lookup", "--slide", "big", slid}).status, 2);
}

TEST_F(Lookup27, AnswersTheRestAfterAMiss) {
  const Outcome outcome = corpus.uncache({"lookup", "_CFRelese", "0x10", release});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.out, HasSubstr("_CFRelease"));
  EXPECT_THAT(outcome.err, AllOf(HasSubstr("did you mean _CFRelease"), HasSubstr("0x10 is not in the cache")));
}

TEST_F(Lookup27, BracketsMakeNoListOfAnArgument) {
  EXPECT_THAT(corpus.uncache({"lookup", "[_malloc,_free]"}).err, HasSubstr("no symbol [_malloc,_free]"));
}

TEST_F(Lookup27, ReadsAListAsEditorsSaveIt) {
  const Outcome clean = corpus.uncache({"lookup"}, "_CFRelease\n" + release + '\n');
  EXPECT_EQ(corpus.uncache({"lookup", "-"}, "\xEF\xBB\xBF_CFRelease \r\n\r\n\t" + release).out, clean.out);
  EXPECT_THAT(corpus.uncache({"lookup"}, std::string("\xFF\xFE_\0C\0", 6)).err, HasSubstr("UTF-16"));
  EXPECT_THAT(corpus.uncache({"lookup"}, std::string(100'000, 'a')).err, HasSubstr("longer than the limit"));
}

TEST_F(Lookup27, ReadsAProgramOnDisk) {
  const json& call = corpus.truth()["client"]["calls"][0];
  const Outcome outcome =
      corpus.uncache({"lookup", "-i", corpus.input("/usr/bin/powerdemo"), call["address"], "--json"});
  EXPECT_EQ(outcome.rows().at(0)["symbol"], call["function"]);
  EXPECT_THAT(outcome.err, IsEmpty());
  const Outcome import = corpus.uncache({"lookup", "-i", corpus.input("/usr/bin/powerdemo"), call["symbol"], "--json"});
  EXPECT_EQ(import.rows().at(0)["address"], call["target"]);
}

} // namespace
} // namespace uncache::test
