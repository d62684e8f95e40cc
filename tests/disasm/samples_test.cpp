#include "tests/common/corpus.h"

#include <map>
#include <ranges>
#include <set>

// The commands on every sample cache, against the libraries that went into it.
namespace uncache::test {
namespace {

using namespace testing;
using nlohmann::json;
using Rows = std::map<std::string, json>;

Rows by_address(const Outcome& outcome) {
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  Rows rows;
  for (json& row : outcome.rows()) {
    const std::string address = row.at("address");
    rows[address] = std::move(row);
  }
  return rows;
}

std::set<json> names_at(const json& image, const json& function) {
  std::set<json> addresses, names;
  for (const char* list : {"exports", "local_symbols"})
    for (const json& symbol : image.at(list))
      if (symbol.at("name") == function)
        addresses.insert(symbol.value("address", json()));
  for (const char* list : {"exports", "local_symbols"})
    for (const json& symbol : image.at(list))
      if (addresses.contains(symbol.value("address", json())))
        names.insert(symbol.at("name"));
  return names;
}

void expect_true_names(const json& image, Rows rows, bool has_local_symbols) {
  SCOPED_TRACE(image.at("install_name").dump());
  for (const json& call : image.at("calls")) {
    if (call.at("target").is_null())
      continue;
    json& row = rows[call.at("address")];
    EXPECT_THAT(call.value("aliases", json::array({call.at("symbol")})), Contains(row["symbol"])) << call;
    if (const auto names = names_at(image, call.at("function")); has_local_symbols && !names.empty()) {
      EXPECT_THAT(names, Contains(row["function"])) << call;
    }
  }
  for (const json& call : image.at("objc_stub_calls"))
    EXPECT_EQ(rows[call.at("address")]["selector"], call.at("selector")) << call;
  for (const json& reference : image.value("data_refs", json::array())) {
    if (reference.contains("text")) {
      EXPECT_EQ(rows[hex(address_of(reference.at("address")) + 4)]["string"], reference.at("text")) << reference;
    }
  }
}

void expect_no_invented_name(const json& image, const Rows& rows) {
  std::set<std::string> known;
  for (const char* list : {"exports", "local_symbols", "imports"})
    for (const json& symbol : image.at(list))
      known.insert(symbol.at("name"));
  for (const auto& [address, row] : rows)
    if (const json symbol = row.value("symbol", json()); symbol.is_string() && !known.contains(symbol)) {
      EXPECT_THAT(symbol.get<std::string>(), StartsWith("_objc_msgSend")) << address;
    }
}

void expect_log_sites(const json& image, Rows rows) {
  for (const json& site : image.at("log_sites")) {
    json& row = rows[site.at("address")];
    for (const char* field : {"kind", "callee", "format", "debug_id"})
      EXPECT_EQ(row[field], site.value(field, json())) << site;
  }
  EXPECT_EQ(rows.size(), image.at("log_sites").size());
}

class Code : public CacheTest {
protected:
  [[nodiscard]] bool has_local_symbols() const { return corpus.truth().at("local_symbols") != "stripped"; }
  [[nodiscard]] std::vector<json> images_with(const char* list) const {
    std::vector<json> images;
    for (const json& image : corpus.truth().at("images"))
      if (!image.value(list, json::array()).empty())
        images.push_back(image);
    return images;
  }
  [[nodiscard]] std::set<json> true_calls(const json& image, std::string_view symbol) const {
    std::set<json> sites;
    for (const json& call : image.at("calls"))
      if (call.at("symbol") == symbol)
        sites.insert(call.at("address"));
    return sites;
  }
};
UNCACHE_ON_EVERY_CACHE(Code);

std::set<json> call_sites(const Outcome& outcome) {
  std::set<json> sites;
  for (const auto& [address, row] : by_address(outcome))
    if (row.at("kind") == "call")
      sites.insert(address);
  return sites;
}

TEST_P(Code, NamesEveryCallAndString) {
  for (const json& image : images_with("calls")) {
    const Rows rows = by_address(corpus.uncache({"disass", image.at("install_name"), "--json"}));
    expect_true_names(image, rows, has_local_symbols());
    expect_no_invented_name(image, rows);
  }
}

TEST_P(Code, ResolvesAProgramsImportsInTheCache) {
  const json& client = corpus.truth().at("client");
  Rows rows = by_address(corpus.uncache({"disass", corpus.input(client.at("path")), "--json"}));
  for (const json& call : client.at("calls")) {
    json& row = rows[call.at("address")];
    EXPECT_EQ(row["symbol"], call.at("symbol"));
    EXPECT_EQ(row["image"], call.at("defined_in"));
  }
}

TEST_P(Code, ExtractedFilesReadTheSameWithAndWithoutTheCache) {
  const TempDir out;
  ASSERT_EQ(corpus.uncache({"extract", "libIOReport", "PowerMetrics", "-o", out.path()}).status, 0);
  for (const char* name : {"libIOReport", "PowerMetrics"}) {
    const json& image = corpus.image(name);
    const std::string file = out.path().string() + image.at("install_name").get<std::string>();
    const auto alone = [&](std::vector<std::string> arguments) {
      arguments.insert(arguments.begin(), {"env", "-u", "UNCACHE_CACHE", program_path("uncache"), "--json"});
      return run(arguments);
    };
    expect_true_names(image, by_address(corpus.uncache({"disass", file, "--json"})), has_local_symbols());
    expect_true_names(image, by_address(alone({"disass", file})), has_local_symbols());
    expect_log_sites(image, by_address(alone({"logs", file})));
    EXPECT_EQ(call_sites(alone({"xref", "kdebug_trace", file})), true_calls(image, "_kdebug_trace"));
  }
}

TEST_P(Code, FindsTheCasesOfASwitch) {
  // IOReportChannelGetUnitLabel has the cases 0 to 7 and 9, so 8 leads to its default.
  std::vector<json> tables;
  const Rows rows =
      by_address(corpus.uncache({"disass", "libIOReport", "-f", "IOReportChannelGetUnitLabel", "--json"}));
  for (const auto& [address, row] : rows)
    if (row.contains("cases"))
      tables.push_back(row.at("cases"));
  ASSERT_THAT(tables, ElementsAre(SizeIs(10)));
  EXPECT_THAT(tables[0].get<std::set<std::string>>(),
              AllOf(SizeIs(10), Each(Truly([&](const std::string& target) { return rows.contains(target); }))));
}

TEST_P(Code, FindsEveryCallFromOtherImagesAndNoOther) {
  for (const char* symbol : {"_CFRelease", "_kdebug_trace", "_NSLog", "_IOReportCreateSamples"}) {
    std::set<json> expected, found;
    json definer;
    for (const json& image : images_with("calls")) {
      expected.merge(true_calls(image, symbol));
      for (const json& import : image.at("imports"))
        definer = import.at("name") == symbol ? import.at("defined_in") : definer;
    }
    for (const auto& [address, row] : by_address(corpus.uncache({"xref", symbol, "--json"})))
      if (row.at("kind") == "call" && row.at("image") != definer)
        found.insert(address);
    EXPECT_THAT(found, AllOf(Eq(expected), Not(IsEmpty()))) << symbol;
  }
  EXPECT_EQ(call_sites(corpus.uncache({"xref", "CFRelease", "libIOReport", "--json"})),
            true_calls(corpus.image("libIOReport"), "_CFRelease"));
}

TEST_P(Code, FindsEveryPointerAndLoad) {
  const json& image = corpus.image("libIOReport");
  const Rows pointers = by_address(corpus.uncache({"xref", "___CFConstantStringClassReference", "--json"}));
  for (const json& string : image.at("cfstrings"))
    EXPECT_THAT(pointers, Contains(Key(string.at("address"))));

  const Rows loads = by_address(corpus.uncache({"xref", "___stack_chk_guard", "--json"}));
  const Rows uses = by_address(corpus.uncache({"xref", "--string", "IOReportChannels", "--json"}));
  EXPECT_THAT(uses, Not(IsEmpty()));
  for (const json& reference : image.value("data_refs", json::array())) {
    const std::string site = hex(address_of(reference.at("address")) + 4);
    EXPECT_EQ(loads.contains(site), reference.value("symbol", "") == "___stack_chk_guard") << reference;
    EXPECT_EQ(uses.contains(site), reference.value("text", "") == "IOReportChannels") << reference;
  }
}

TEST_P(Code, FindsTheSendersOfASelector) {
  const json& image = corpus.image("PowerMetrics");
  const json& calls = image.at("objc_stub_calls");
  for (const std::vector<std::string>& target : {std::vector<std::string>{}, {"PowerMetrics"}}) {
    std::vector<std::string> arguments{"xref", "--json", "--selector",
                                       calls.empty() ? "init" : calls[0].at("selector")};
    arguments.append_range(target);
    const Rows rows = by_address(corpus.uncache(arguments));
    EXPECT_THAT(std::views::values(rows) | std::ranges::to<std::vector>(),
                Contains(Truly([](const json& row) { return row.at("kind") != "pointer"; })));
    for (const json& call : calls)
      EXPECT_EQ(rows.contains(call.at("address")), call.at("selector") == arguments[3]) << call;
  }
}

TEST_P(Code, GraphsTheCallsOfAFunction) {
  std::set<json> expected, found;
  for (const json& call : corpus.image("libIOReport").at("calls"))
    if (call.at("function") == "_IOReportCreateSamplesDelta")
      expected.insert(call.at("symbol"));
  for (const json& edge :
       corpus.uncache({"callgraph", "libIOReport", "-f", "IOReportCreateSamplesDelta", "--json"}).rows())
    if (edge.at("callee_image") != edge.at("caller_image"))
      found.insert(edge.at("callee"));
  EXPECT_THAT(found, AllOf(Eq(expected), Not(IsEmpty())));
}

TEST_P(Code, FindsEveryLogSite) {
  for (const json& image : images_with("log_sites"))
    expect_log_sites(image, by_address(corpus.uncache({"logs", image.at("install_name"), "--json"})));
}

} // namespace
} // namespace uncache::test
