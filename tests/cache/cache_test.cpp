#include "dsc/image_search.h"
#include "dsc/locate.h"
#include "tests/common/edited_cache.h"

namespace uncache::test {
namespace {

using testing::HasSubstr;
namespace fs = std::filesystem;

Outcome uncache(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), program_path("uncache"));
  return run(arguments);
}

class Reader : public CacheTest {};
UNCACHE_ON_EVERY_CACHE(Reader);

TEST_P(Reader, DescribesTheCacheAndListsEachImageOnce) {
  const nlohmann::json& truth = corpus.truth();
  const nlohmann::json info = corpus.uncache({"info", "--json"}).rows().at(0);
  EXPECT_EQ(info["uuid"], truth["uuid"]);
  EXPECT_EQ(info["architecture"], truth["architecture"]);
  EXPECT_EQ(info["slide_info_version"], truth["slide_info_version"]);
  EXPECT_EQ(info["files"].size(), truth["files"].size());

  const auto rows = corpus.uncache({"list", "--json"}).rows();
  ASSERT_EQ(rows.size(), truth["images"].size());
  for (std::size_t i = 0; i < rows.size(); ++i) {
    EXPECT_EQ(rows[i]["image"], truth["images"][i]["install_name"]);
    EXPECT_EQ(rows[i]["address"], truth["images"][i]["load_address"]);
    EXPECT_EQ(rows[i]["uuid"], truth["images"][i]["uuid"]);
  }
}

TEST_P(Reader, IsFoundFromAnyFileOrItsFolderAndKnowsAliases) {
  const fs::path main = corpus.main_file();
  EXPECT_EQ(dsc::locate_cache(main.parent_path()), main);
  for (const std::string name : corpus.truth()["files"])
    EXPECT_EQ(dsc::locate_cache(main.parent_path() / name), main);
  const dsc::Cache cache(main);
  for (const auto& [alias, path] : corpus.truth()["aliases"].items())
    EXPECT_EQ(cache.entries()[dsc::image_named(cache, alias)].path, path.get<std::string>());
}

TEST(ImageNames, AcceptShortFormsAndSuggestNearOnes) {
  const dsc::Cache cache(Corpus("macos27-arm64e").main_file());
  const auto path = [&](std::string_view name) { return cache.entries()[dsc::image_named(cache, name)].path; };
  EXPECT_EQ(path("libIOReport"), "/usr/lib/libIOReport.dylib");
  EXPECT_EQ(path("ioreport"), "/usr/lib/libIOReport.dylib");
  EXPECT_EQ(path("libSystem"), "/usr/lib/libSystem.B.dylib");
  EXPECT_THAT(path("Foundation.framework"), testing::EndsWith("/Foundation"));
  EXPECT_THAT([&] { return path("CoreFundation"); }, fails_with("did you mean CoreFoundation"));
}

TEST(ImageNames, AnAmbiguousOneIsRefused) {
  EditedCache edited("macos-arm64e");
  const std::string_view path = edited.image("libfans").name();
  edited.set_at(path.data(), std::to_array("/libIOReport.dylib"));
  const dsc::Cache cache = edited.open();
  EXPECT_THAT([&] { return dsc::image_named(cache, "libIOReport"); }, fails_with("fits 2 images"));
}

TEST(CommandLine, TakesALeadingCacheAndTellsUsageFromFailure) {
  const std::string main = Corpus("macos-arm64e").main_file();
  EXPECT_THAT(uncache({"list", main, "IOReport"}).out, HasSubstr("/usr/lib/libIOReport.dylib"));
  EXPECT_THAT(uncache({main, "list", "*IOR*"}).out, HasSubstr("/usr/lib/libIOReport.dylib"));
  EXPECT_EQ(run({"env", "UNCACHE_CACHE=" + main, program_path("uncache"), "info"}).status, 0);
  EXPECT_EQ(uncache({"list", main, "NoSuchImage"}).status, 1);
  EXPECT_EQ(uncache({"extract", main}).status, 2);
  EXPECT_THAT(uncache({"extrct"}).err, HasSubstr("did you mean extract"));
}

TEST(CommandLine, ReportsAFullDiskOnStandardOutput) {
  if (!fs::exists("/dev/full"))
    GTEST_SKIP() << "this system has no /dev/full";
  const Outcome outcome =
      run({"sh", "-c", R"("$0" list "$1" > /dev/full)", program_path("uncache"), Corpus("macos-arm64e").main_file()});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("cannot write standard output"));
}

TEST(DamagedCache, ThatIsNoCacheOrIsCutShortGetsOneLine) {
  const TempDir dir;
  write_file(dir / "zeros", std::string(8192, '\0'));
  write_file(dir / "short", read_file(Corpus("macos11-arm64e").main_file()).substr(0, 100000));
  for (const auto& [name, cause] :
       {std::pair("zeros", "is not a dyld shared cache"), std::pair("short", "is cut short")}) {
    const Outcome outcome = uncache({"info", "-c", dir / name});
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, testing::AllOf(HasSubstr(dir / name), HasSubstr(cause)));
    EXPECT_EQ(std::ranges::count(outcome.err, '\n'), 1);
  }
}

TEST(DamagedCache, NamesTheBadSubcacheAndDoesWhatItCanWithout) {
  const Corpus corpus("macos-arm64e");
  const std::string linkedit = corpus.truth()["files"].back();
  const std::string whole = read_file(fs::path(corpus.main_file()).parent_path() / linkedit);
  const std::string foreign = read_file(Corpus("macos-arm64e-v3").main_file());
  for (const auto& [content, cause] :
       std::vector<std::pair<std::optional<std::string>, std::string>>{{std::nullopt, "No such file"},
                                                                       {"", "is empty"},
                                                                       {whole.substr(0, 20000), "cut short"},
                                                                       {foreign, "another cache"}}) {
    const TempDir dir;
    const std::string main = corpus.copy_to(dir.path());
    fs::remove(dir / linkedit);
    if (content)
      write_file(dir / linkedit, *content);
    EXPECT_EQ(uncache({"list", main}).status, 0);
    const Outcome outcome = uncache({"extract", main, "libIOReport", "-o", dir / "out"});
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, testing::AllOf(HasSubstr(linkedit), HasSubstr(cause)));
  }
}

TEST(DamagedCache, WithoutItsSymbolsFileGetsOneWarning) {
  const TempDir dir;
  const std::string main = Corpus("ios-arm64e").copy_to(dir.path());
  fs::remove(main + ".symbols");
  const Outcome outcome = uncache({"extract", main, "libIOReport", "IOKit", "-o", dir / "out"});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.err, HasSubstr(".symbols"));
  EXPECT_EQ(std::ranges::count(outcome.err, '\n'), 1);
  EXPECT_EQ(Corpus("macos-arm64e").uncache({"extract", "libIOReport", "-o", dir / "mac"}).err, "");
}

TEST(DamagedCache, ASuffixCannotLeadElsewhereAndCountsAreBounded) {
  EditedCache edited("macos-arm64e");
  edited.set_in_file(0, edited.original.header().subCacheArrayOffset + 24, std::to_array("/../x"));
  EXPECT_THAT([&] { return edited.open(); }, fails_with("names no file beside it"));
  EditedCache huge("macos-arm64e");
  huge.set_in_file(0, offsetof(dsc::Header, imagesCount), std::uint32_t{0x7FFFFFFF});
  EXPECT_THAT([&] { return huge.open(); }, fails_with("the limit is 65536"));
}

TEST(OddCache, WithAnUnknownSlideVersionStillListsItsImages) {
  EditedCache edited("macos-arm64e");
  for (std::size_t i = 0; i < edited.original.files().size(); ++i)
    for (const dsc::MappingInfo& mapping : edited.original.files()[i].mappings)
      if (mapping.slide_info.size != 0)
        edited.set_in_file(i, mapping.slide_info.start, std::uint32_t{6});
  const TempDir dir;
  const std::string main = edited.save(dir.path());
  EXPECT_EQ(uncache({"symbols", main, "libIOReport"}).status, 0);
  EXPECT_THAT(uncache({"extract", main, "libIOReport", "-o", dir / "out"}).err, HasSubstr("slide info version 6"));
}

TEST(OddCache, WithALongerHeaderANewMagicAndAnotherTypeOpens) {
  EditedCache edited("macos27-arm64e");
  edited.set_in_file(0, offsetof(dsc::Header, mappingOffset), edited.original.header().mappingOffset + 0x20);
  edited.set_in_file(0, 0, std::to_array("dyld_v1 riscv99"));
  edited.set_in_file(0, 0x68, std::uint64_t{0}); // cacheType
  const dsc::Cache cache = edited.open();
  EXPECT_EQ(cache.cpu().name(), "arm64e");
  EXPECT_EQ(cache.image(dsc::image_named(cache, "libIOReport")).install_name, "/usr/lib/libIOReport.dylib");
}

TEST(OddCache, NeverMapsItsSymbolsFile) {
  EditedCache edited("ios15-arm64e");
  const std::size_t symbols = edited.original.files().size() - 1;
  const dsc::Header header = dsc::Header::read(edited.original.files().back().bytes);
  edited.set_in_file(symbols, offsetof(dsc::Header, mappingCount), std::uint32_t{1});
  edited.set_in_file(symbols, header.mappingOffset, std::array<std::uint64_t, 4>{0, 0x4000, 0, 0x100000001});
  EXPECT_TRUE(edited.open().find_bytes(0x100).empty());
}

TEST(OddCache, WithoutLibobjcHasNoClassesAndStillExtracts) {
  EditedCache edited("macos12-arm64e");
  const std::string_view path = edited.image("libobjc.A").name();
  edited.set_at(&path[path.find("objc")], 'X');
  const TempDir dir;
  const std::string main = edited.save(dir.path());
  const Outcome classes = uncache({"objc", main, "libfans", "--json"});
  EXPECT_EQ(classes.status, 0);
  EXPECT_EQ(classes.out, "");
  EXPECT_EQ(uncache({"extract", main, "libfans", "-o", dir / "out"}).status, 0);
}

// The table is laid out as dyld_cache_format.h and FunctionVariants.h define it, in spare room of the first page.
TEST(OddCache, NamesASlotThatDyldFillsWithAFunctionVariant) {
  EditedCache edited("macos-arm64e");
  const macho::Image& image = edited.image("libIOReport");
  const Address slot = image.find_section("__auth_got")->range.start, info = edited.original.base() + 0x3F00;
  ASSERT_TRUE(edited.original.is_null(slot));
  edited.set(info,
             std::array<std::uint64_t, 5>{1 | (1ULL << 32), slot, info + 0x40, image.address(), 0x3000 | (8ULL << 48)});
  edited.set(info + 0x40, std::array<std::uint32_t, 8>{1, 8, 0, 2, 0x2000, 1, 0x1234, 0});
  edited.set_in_file(0, offsetof(dsc::Header, functionVariantInfoAddr), std::array<std::uint64_t, 2>{info, 40});
  const auto pointer = edited.open().pointer_at(slot);
  ASSERT_TRUE(pointer);
  EXPECT_EQ(pointer->target, image.address() + 0x1234);
  EXPECT_EQ(pointer->signing, macho::Signing::for_stub());
}

} // namespace
} // namespace uncache::test
