#include "tests/common/corpus.h"

#include <map>
#include <set>

namespace uncache::test {
namespace {

using nlohmann::json;
using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::IsSupersetOf;
using testing::Not;

/// The given fields of each row, as arrays.
std::set<json> project(const auto& rows, std::initializer_list<const char*> fields) {
  std::set<json> projected;
  for (const json& row : rows) {
    json values = json::array();
    for (const char* field : fields)
      values.push_back(row.value(field, json()));
    projected.insert(std::move(values));
  }
  return projected;
}

std::vector<json> where(const auto& rows, const char* field, const json& value) {
  std::vector<json> kept;
  std::ranges::copy_if(rows, std::back_inserter(kept),
                       [&](const json& row) { return row.value(field, json()) == value; });
  return kept;
}

class ListingsOnEveryCache : public CacheTest {};
UNCACHE_ON_EVERY_CACHE(ListingsOnEveryCache);

TEST_P(ListingsOnEveryCache, SymbolsAreThoseThatWentIn) {
  const std::vector<json> all = corpus.uncache({"symbols", "--json"}).rows();
  for (const char* name : {"libIOReport", "libedgecases", "libsystem_c.", "libsystem_platform", "Sensor Kit"}) {
    const json& image = corpus.image(name);
    const std::vector<json> rows = where(all, "image", image["install_name"]);
    std::vector<json> exports = where(rows, "kind", "export");
    exports.append_range(where(rows, "kind", "reexport"));
    EXPECT_EQ(project(exports, {"symbol", "address"}), project(image["exports"], {"name", "address"})) << name;
    EXPECT_EQ(project(where(where(rows, "kind", "local"), "symbol", "<redacted>"), {"symbol"}).size(), 0);
    EXPECT_THAT(project(where(rows, "kind", "import"), {"symbol", "address", "library"}),
                IsSupersetOf(project(where(image["imports"], "weak_lookup", false), {"name", "target", "library"})));
    if (corpus.truth()["local_symbols"] == "stripped")
      continue;
    EXPECT_THAT(project(where(rows, "kind", "local"), {"symbol", "address"}),
                IsSupersetOf(project(where(image["local_symbols"], "section", "__text"), {"name", "address"})));
  }
}

TEST_P(ListingsOnEveryCache, CFStringsAreThoseThatWentIn) {
  const std::vector<json> rows = corpus.uncache({"strings", "--cfstrings", "--json"}).rows();
  for (const json& image : corpus.truth()["images"])
    EXPECT_EQ(project(where(rows, "image", image["install_name"]), {"address", "text"}),
              project(image.value("cfstrings", json::array()), {"address", "text"}));
}

TEST_P(ListingsOnEveryCache, StringsComeWithTheFunctionsThatUseThem) {
  for (const char* name : {"libIOReport", "PowerMetrics"}) {
    const json& image = corpus.image(name);
    std::map<std::uint64_t, std::string> functions;
    for (const json& start : image["function_starts"])
      functions[address_of(start)] = "sub_" + start.get<std::string>().substr(2);
    for (const json& row : corpus.uncache({"symbols", name, "--json", "--exports", "--locals"}).rows())
      if (functions.contains(address_of(row["address"])))
        functions[address_of(row["address"])] = row["symbol"];
    std::map<json, std::set<json>> users;
    for (const json& row :
         corpus.uncache({"strings", name, "--functions", "--cstrings", "--cfstrings", "--selectors", "--json"}).rows())
      users[row["text"]].insert(row["functions"].begin(), row["functions"].end());

    const auto function_at = [&](const json& row) {
      return std::prev(functions.upper_bound(address_of(row["address"])))->second;
    };
    for (const json& reference : image.value("data_refs", json::array()))
      if (!reference.value("text", "").empty()) {
        EXPECT_THAT(users[reference["text"]], Contains(function_at(reference))) << reference;
      }
    for (const json& call : image["objc_stub_calls"])
      EXPECT_THAT(users[call["selector"]], Contains(function_at(call))) << call;
    EXPECT_THAT(users, Not(IsEmpty()));
  }
}

void expect_same_members(const json& said, const json& truth) {
  json methods = truth["methods"];
  for (json& method : methods)
    method["kind"] = method["kind"] == "class" ? "+" : "-";
  EXPECT_EQ(project(said["methods"], {"kind", "selector", "types", "address", "optional"}),
            project(methods, {"kind", "name", "types", "address", "optional"}));
  EXPECT_EQ(project(where(said["properties"], "kind", "-"), {"name", "attributes"}),
            project(truth["properties"], {"name", "attributes"}));
  EXPECT_EQ(said["protocols"], truth["protocols"]);
}

TEST_P(ListingsOnEveryCache, ClassesCategoriesAndProtocolsAreThoseThatWentIn) {
  for (const char* name : {"PowerMetrics", "ThermalMonitor", "/Foundation"}) {
    const json& image = corpus.image(name);
    const std::vector<json> rows = corpus.uncache({"objc", image["install_name"], "--json"}).rows();
    ASSERT_EQ(rows.size(),
              image["objc_classes"].size() + image["objc_categories"].size() + image["objc_protocols"].size());
    for (const json& cls : image["objc_classes"]) {
      const json said = where(where(rows, "kind", "class"), "class", cls["name"]).at(0);
      expect_same_members(said, cls);
      EXPECT_EQ(said["superclass"], cls["superclass"]);
      EXPECT_EQ(project(said["ivars"], {"name", "type", "size"}), project(cls["ivars"], {"name", "type", "size"}));
    }
    for (const json& category : image["objc_categories"])
      expect_same_members(where(where(rows, "class", category["class"]), "category", category["name"]).at(0), category);
    for (const json& protocol : image["objc_protocols"])
      expect_same_members(where(rows, "protocol", protocol["name"]).at(0), protocol);
  }
}

// A file may be laid out anew, so addresses are left out.
TEST_P(ListingsOnEveryCache, AnExtractedFileGivesTheSameAnswers) {
  const TempDir folder;
  ASSERT_EQ(corpus.uncache({"extract", "libIOReport", "ThermalMonitor", "-o", folder.path().string()}).status, 0);
  for (const char* name : {"libIOReport", "ThermalMonitor"}) {
    const std::string install_name = corpus.image(name)["install_name"];
    const std::string file = folder.path().string() + install_name;
    const auto expect_same = [&](const std::string& command, std::initializer_list<const char*> fields) {
      EXPECT_EQ(project(corpus.uncache({command, file, "--json"}).rows(), fields),
                project(corpus.uncache({command, install_name, "--json"}).rows(), fields));
    };
    expect_same("strings", {"text", "kind"});
    expect_same("objc", {"class", "category", "protocol", "superclass", "protocols", "properties", "ivars"});
    const Outcome difference = run({program_path("uncache"), "diff", corpus.input(install_name), file});
    EXPECT_EQ(difference.out + difference.err, "");
  }
}

class Listings : public testing::Test {
protected:
  Corpus corpus{"macos-arm64e"};
};

TEST_F(Listings, PatternsSelectSymbols) {
  const auto names = [&](std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), {"symbols", "--json"});
    return project(corpus.uncache(arguments).rows(), {"symbol"});
  };
  const json wanted = json::array({"_IOReportCreateSamplesDelta"});
  EXPECT_THAT(names({"libIOReport", "--exports", "samplesdelta"}), ElementsAre(wanted));
  EXPECT_THAT(names({"libIOReport", "--exports", "_IO*SamplesDelt?"}), ElementsAre(wanted));
  EXPECT_THAT(names({"--match", "^_IO.*Delta$"}), ElementsAre(wanted));
  EXPECT_THAT(names({"PowerMetrics", "-[PMReading d*c]"}), ElementsAre(json::array({"-[PMReading dealloc]"})));
  EXPECT_THAT(names({"--demangle", "--exports", "-m", "sensors::make"}),
              ElementsAre(json::array({"__ZN7sensors4makeEPKc"})));
}

TEST_F(Listings, StrippedMethodsAreNamedFromMetadata) {
  const auto rows = Corpus("ios-arm64").uncache({"symbols", "PowerMetrics", "--json"}).rows();
  EXPECT_THAT(project(where(rows, "kind", "method"), {"symbol"}), Contains(json::array({"-[PMReading dealloc]"})));
}

TEST_F(Listings, LinksAreThoseThatWentIn) {
  EXPECT_EQ(project(corpus.uncache({"symbols", "libedgecases", "--dependencies", "--json"}).rows(), {"image", "kind"}),
            project(corpus.image("libedgecases")["dependencies"], {"path", "kind"}));

  const std::string malloc_library = corpus.image("libsystem_malloc")["install_name"];
  std::set<json> importers;
  std::set<json> dependents;
  for (const json& image : corpus.truth()["images"]) {
    if (!where(image["imports"], "name", "_malloc").empty())
      importers.insert(json::array({image["install_name"]}));
    if (!where(image["imports"], "defined_in", malloc_library).empty() ||
        !where(image["dependencies"], "path", malloc_library).empty())
      dependents.insert(json::array({image["install_name"]}));
  }
  EXPECT_EQ(project(corpus.uncache({"symbols", "--importers", "malloc", "--json"}).rows(), {"image"}), importers);
  EXPECT_EQ(project(corpus.uncache({"symbols", malloc_library, "--dependents", "--json"}).rows(), {"image"}),
            dependents);
}

TEST_F(Listings, ASearchThatFindsNothingOrIsMalformedFails) {
  EXPECT_THAT(corpus.uncache({"strings", "-m", "^energy model$", "-i"}).out, HasSubstr("@\"Energy Model\""));
  EXPECT_THAT(corpus.uncache({"strings", "-m", "→ %lld"}).out, HasSubstr("@\" → %lld %@\\n\"")); // in UTF-16
  const Outcome nothing = corpus.uncache({"strings", "-m", "^energy model$"});
  EXPECT_EQ(nothing.status, 1);
  EXPECT_THAT(nothing.err, HasSubstr("no string in the cache matches"));
  EXPECT_THAT(corpus.uncache({"strings", "-m", "a(b"}).err, HasSubstr("malformed at offset 3"));
  EXPECT_THAT(corpus.uncache({"objc", "PowerMetrics", "PMSamplr"}).err, HasSubstr("did you mean PMSampler"));
}

TEST_F(Listings, AnImageWithoutObjectiveCGivesAnEmptyResult) {
  const Outcome outcome = corpus.uncache({"objc", "libsystem_kernel"});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_EQ(outcome.out + outcome.err, "");
}

/// Replaces `from`, which must occur, in every file of a cache. The two have the same length.
void patch(const std::filesystem::path& folder, const std::string& from, const std::string& to) {
  int count = 0;
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    std::string bytes = read_file(entry.path());
    for (std::size_t at = bytes.find(from); at != std::string::npos; at = bytes.find(from, at + 1), ++count)
      bytes.replace(at, to.size(), to);
    write_file(entry.path(), bytes);
  }
  ASSERT_GT(count, 0) << from;
}

TEST_F(Listings, ADamagedImageIsNamedAndTheOthersAreRead) {
  const TempDir folder;
  const std::string cache = corpus.copy_to(folder.path());
  const std::string header = read_file(corpus.input(corpus.image("PowerMetrics")["install_name"]));
  const std::string uuid_command = header.substr(header.find(std::string("\x1B\0\0\0\x18\0\0\0", 8)), 24);
  patch(folder.path(), uuid_command, std::string("\x1B\0\0\0\x03", 5) + uuid_command.substr(5));

  for (const std::vector<std::string>& command : {std::vector<std::string>{"strings", "-m", "IOReportChannels"},
                                                  {"symbols"},
                                                  {"lookup", "IOReportCreateSamples"}}) {
    std::vector<std::string> arguments{program_path("uncache"), "-c", cache};
    arguments.append_range(command);
    const Outcome outcome = run(arguments);
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.out, HasSubstr("libIOReport"));
    EXPECT_THAT(outcome.err, AllOf(HasSubstr("PowerMetrics"), HasSubstr("load command")));
  }
}

std::vector<json> diff(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), {program_path("uncache"), "diff", "--json"});
  const Outcome outcome = run(arguments);
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  return outcome.rows();
}

TEST(Diff, TheSameLibrariesInAnotherLayoutAreNoChange) {
  for (const char* other : {"macos-arm64e-far", "macos-arm64e-islands", "macos13-arm64e"})
    EXPECT_THAT(diff({Corpus("macos-arm64e").main_file(), Corpus(other).main_file()}), IsEmpty()) << other;
  EXPECT_THAT(diff({Corpus("ios-arm64e").main_file(), Corpus("ios27-arm64e_x1").main_file(), "libIOReport"}),
              IsEmpty());
}

TEST(Diff, ReportsImagesAndTheExportThatMoved) {
  const std::string before = Corpus("macos-arm64e").main_file();
  const std::string after = Corpus("macos27-arm64e").main_file();
  const std::string added = "/usr/lib/objc/libobjcMsgSend.dylib";
  EXPECT_THAT(
      project(diff({before, after}), {"image", "change", "symbol"}),
      IsSupersetOf({json{added, "added", nullptr}, json{"/usr/lib/libobjc.A.dylib", "changed", "_objc_msgSend"}}));
  EXPECT_THAT(project(diff({after, before}), {"image", "change", "kind"}), Contains(json{added, "removed", "image"}));
  EXPECT_THAT(project(diff({after, before, "libobjcMsgSend"}), {"image", "change"}),
              ElementsAre(json::array({added, "removed"})));
}

TEST(Diff, ReportsRenamedStringsClassesAndSymbols) {
  const Corpus corpus("macos-arm64e");
  const TempDir folder;
  const std::string changed = corpus.copy_to(folder.path());
  patch(folder.path(), "QueryOpts", "QueryArgs");
  patch(folder.path(), "PMReading", "PMMeasure");
  patch(folder.path(), "_edge_hidden", "_edge_secret");
  const std::vector<json> rows = diff({corpus.main_file(), changed});
  EXPECT_THAT(
      project(rows, {"change", "kind", "symbol", "text"}),
      IsSupersetOf({json{"removed", "cfstring", nullptr, "QueryOpts"}, json{"added", "cfstring", nullptr, "QueryArgs"},
                    json{"removed", "class", "PMReading", nullptr},
                    json{"added", "method", "-[PMMeasure dealloc]", nullptr},
                    json{"added", "local", "_edge_secret", nullptr}}));
  EXPECT_THAT(where(rows, "change", "changed"), IsEmpty());
}

TEST(Diff, ReportsAFunctionWhoseCodeChangedButNotItsSize) {
  const Corpus corpus("macos-arm64e");
  const json& image = corpus.image("libIOReport");
  const json& text = image["segments"][0]["sections"][0];
  const json function = where(image["exports"], "name", "_IOReportCreateSamples").at(0);
  std::string bytes = read_file(corpus.input(image["install_name"]));
  const std::size_t offset =
      address_of(function["address"]) - address_of(text["address"]) + address_of(text["input_address"]);
  bytes.replace(offset, 4, "\x1F\x20\x03\xD5");                       // nop
  bytes[bytes.find(std::string("\x1B\0\0\0\x18\0\0\0", 8)) + 8] ^= 1; // another build has another UUID
  const TempDir folder;
  write_file(folder / "new", bytes);
  EXPECT_THAT(project(diff({corpus.input(image["install_name"]), folder / "new"}), {"change", "symbol"}),
              ElementsAre(json::array({"changed", "_IOReportCreateSamples"})));
}

} // namespace
} // namespace uncache::test
