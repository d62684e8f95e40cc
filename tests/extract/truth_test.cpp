#include "symbols/literals.h"
#include "symbols/objc.h"
#include "tests/common/corpus.h"
#include "tests/extract/extracted.h"

#include <set>

// Every image of every sample cache, against what went into the builder.
namespace uncache::test {
namespace {

using nlohmann::json;

class Comparison {
public:
  Comparison(const dsc::Cache& cache, const json& truth)
      : truth_(truth), out_(cache, truth["install_name"].get<std::string>()) {
    for (const json& import : truth["imports"])
      imports_[import["name"]] = &import;
  }

  void layout_and_symbols(bool has_locals) {
    EXPECT_EQ(out_.image.address(), address_of(truth_["load_address"]));
    EXPECT_EQ(macho::format_uuid(*out_.image.uuid), truth_["uuid"].get<std::string>());
    EXPECT_EQ(out_.image.dependencies.size(), truth_["dependencies"].size());
    std::set<Address> starts;
    for (const json& start : truth_["function_starts"])
      starts.insert(address_of(start));
    EXPECT_TRUE(std::ranges::includes(out_.image.function_starts(), starts));

    std::set<std::pair<std::string, Address>> listed;
    symbols::for_each_defined_symbol(out_.image,
                                     [&](const macho::Symbol& symbol) { listed.emplace(symbol.name, symbol.value); });
    for (const json& row : truth_["exports"]) {
      const auto found = out_.image.exports().find(row["name"].get<std::string>());
      ASSERT_TRUE(found) << row;
      EXPECT_TRUE(row["kind"] != "regular" ||
                  (found->address == address_of(row["address"]) && listed.contains({row["name"], found->address})))
          << row;
    }
    for (const json& row : truth_["local_symbols"])
      EXPECT_TRUE(!has_locals || row["section"] == "__TEXT,__objc_stubs" ||
                  listed.contains({row["name"], address_of(row["address"])}))
          << row;
  }

  void calls() {
    for (const json& row : truth_["calls"])
      if (!row["target"].is_null())
        expect_import(callee(address_of(row["address"])).symbol, row);
    for (const json& row : truth_["objc_stub_calls"])
      EXPECT_EQ(callee(address_of(row["address"])).symbol, "_objc_msgSend$" + row["selector"].get<std::string>())
          << row;
  }

  void references() {
    for (const json& row : truth_.value("data_refs", json::array())) {
      const Address site = address_of(row["address"]), target = out_.formed(site, site + 4);
      if (row["kind"] == "selector")
        EXPECT_EQ(out_.file.find_c_string(out_.file.pointer_at(target).value().target), row["text"].get<std::string>());
      else if (row["kind"] != "got")
        EXPECT_EQ(target, address_of(row["target"])) << row;
      else if (row["target"].is_null() || !row.contains("symbol"))
        EXPECT_TRUE(out_.image.contains(target)) << row;
      else
        expect_import(out_.resolver.name_slot(target).symbol, row);
    }
  }

  void pointers() {
    for (const json& row : truth_["pointers"]) {
      const std::string section = row["section"];
      if (section.ends_with("got") || section.ends_with("_ptr") || (row.contains("symbol") && row["target"].is_null()))
        continue;
      const Address slot = address_of(row["address"]);
      const auto pointer = out_.file.pointer_at(slot);
      ASSERT_TRUE(pointer) << row;
      EXPECT_EQ(pointer->signing.is_signed, row.contains("auth")) << row;
      EXPECT_EQ(pointer->signing.diversity, row.contains("auth") ? row["auth"]["diversity"].get<int>() : 0) << row;
      if (pointer->is_bind()) {
        expect_import(out_.resolver.name_slot(slot).symbol, row);
        EXPECT_EQ(out_.resolver.name_slot(slot).addend, row.value("addend", 0)) << row;
      } else if (row.contains("selector")) {
        EXPECT_EQ(out_.file.find_c_string(pointer->target), row["selector"].get<std::string>()) << row;
      } else if (!row.contains("may_be_rewritten")) {
        EXPECT_EQ(pointer->target, address_of(row["target"])) << row;
        EXPECT_EQ(pointer->top_byte + 0, row.value("high8", 0)) << row;
      }
    }
  }

  void classes() const {
    using Methods = std::set<std::tuple<std::string, std::string, std::string, Address>>;
    Methods wanted;
    Methods found;
    for (const json& cls : truth_["objc_classes"])
      for (const json& method : cls["methods"])
        wanted.emplace(cls["name"], method["name"], method["types"], address_of(method["address"]));
    for (const objc::Class& cls : objc::Reader(out_.image).classes())
      for (const objc::MethodList* list : {&cls.instance.methods, &cls.meta.methods}) {
        EXPECT_EQ(list->flags & 0x60000003, 0U);
        for (const objc::Method& method : list->methods)
          found.emplace(cls.instance.name.text.value(), method.selector.text.value(), method.types.text.value(),
                        method.code.value());
      }
    EXPECT_EQ(found, wanted);
  }

private:
  symbols::Name callee(Address site) {
    if (out_.image.cpu.is_arm64())
      return out_.resolver.name_call(arm64::branch_target(out_.word(site), site));
    const auto opcode = out_.file.read<std::uint8_t>(site, "code");
    const Address end = site + (opcode == 0xFF || opcode == 0x0F ? 6 : 5);
    const Address target = end + out_.file.read<std::int32_t>(end - 4, "code");
    return opcode == 0xFF ? out_.resolver.name_slot(target) : out_.resolver.name_call(target);
  }

  /// A cache cannot always tell two imports of one address apart.
  void expect_import(const std::optional<std::string>& said, const json& row) {
    ASSERT_TRUE(said) << row;
    EXPECT_TRUE(*said == row["symbol"].get<std::string>() ||
                (imports_.contains(*said) && (*imports_[*said])["target"] == (*imports_.at(row["symbol"]))["target"]))
        << row << " is named " << *said;
  }

  const json& truth_;
  Extracted out_;
  std::map<std::string, const json*> imports_;
};

class Extraction : public CacheTest {};
UNCACHE_ON_EVERY_CACHE(Extraction);

TEST_P(Extraction, GivesBackWhatWentIn) {
  const dsc::Cache cache(corpus.main_file());
  for (const json& image : corpus.truth()["images"]) {
    SCOPED_TRACE(image["install_name"].get<std::string>());
    Comparison comparison(cache, image);
    comparison.layout_and_symbols(corpus.truth()["local_symbols"] != "stripped");
    comparison.calls();
    comparison.references();
    comparison.pointers();
    comparison.classes();
  }
}

TEST_P(Extraction, PassesTheCheckAndIsAlwaysTheSame) {
  const TempDir dir;
  ASSERT_EQ(corpus.uncache({"extract", "-o", dir.path()}).status, 0);
  EXPECT_EQ(run({program_path("uncache"), "check", dir.path()}).out,
            std::format("{} passed, 0 failed\n", corpus.truth()["images"].size()));
  const dsc::Cache cache(corpus.main_file());
  for (const dsc::ImageEntry& entry : cache.entries())
    EXPECT_TRUE(read_file(dir / entry.path.substr(1)) == Extracted(cache, entry.path).bytes) << entry.path;
  for (const auto& [alias, path] : corpus.truth()["aliases"].items())
    EXPECT_TRUE(std::filesystem::equivalent(dir / alias.substr(1), dir / path.get<std::string>().substr(1))) << alias;
}

TEST_P(Extraction, IsReadByLlvm) {
  if (run({"llvm-nm-22", "--version"}).status != 0)
    GTEST_SKIP() << "LLVM 22 is not installed";
  const TempDir dir;
  ASSERT_EQ(corpus.uncache({"extract", "-o", dir.path()}).status, 0);
  std::vector<std::string> nm{"llvm-nm-22", "-m", "--quiet"};
  std::vector<std::string> objdump{"llvm-objdump-22", "--macho",          "-p",     "-u",      "--indirect-symbols",
                                   "--exports-trie",  "--chained-fixups", "--bind", "--rebase"};
  for (const json& image : corpus.truth()["images"])
    for (auto* command : {&nm, &objdump})
      command->push_back(dir.path().string() + image["install_name"].get<std::string>());
  EXPECT_EQ(run(nm).err, "");
  const Outcome listing = run(objdump);
  EXPECT_EQ(listing.err, "");
  EXPECT_THAT(listing.out, testing::HasSubstr(" _CFRelease\n"));
}

} // namespace
} // namespace uncache::test
