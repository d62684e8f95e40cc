#include "tests/common/edited_cache.h"
#include "tests/extract/extracted.h"

namespace uncache::test {
namespace {

using testing::HasSubstr;
namespace fs = std::filesystem;

std::vector<std::string> files_in(const fs::path& folder) {
  std::vector<std::string> names;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder))
    if (entry.is_regular_file() && !entry.is_symlink())
      names.push_back(entry.path().filename().string());
  return names;
}

TEST(ExtractCommand, TakesGlobsAndDependencies) {
  const Corpus corpus("macos-arm64e");
  const TempDir dir;
  ASSERT_EQ(corpus.uncache({"extract", "libsystem_p*", "-o", dir / "glob"}).status, 0);
  EXPECT_THAT(files_in(dir / "glob"),
              testing::UnorderedElementsAre("libsystem_platform.dylib", "libsystem_pthread.dylib"));
  ASSERT_EQ(corpus.uncache({"extract", "libIOReport", "--with-dependencies", "-o", dir / "all"}).status, 0);
  EXPECT_THAT(files_in(dir / "all"),
              testing::IsSupersetOf({"libIOReport.dylib", "CoreFoundation", "libsystem_malloc.dylib"}));
  EXPECT_THAT(files_in(dir / "all"), testing::Not(testing::Contains("PowerMetrics")));
}

TEST(ExtractCommand, GoesOnPastABadImageEvenOneThatOthersUse) {
  EditedCache edited("macos-arm64e");
  edited.set(edited.image("libIOReport").address() + 36, std::uint32_t{3}); // the first command's size
  const TempDir dir;
  const Outcome outcome = run({program_path("uncache"), "extract", edited.save(dir / "cache"), "-o", dir / "out"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("/usr/lib/libIOReport.dylib: load command 0"));
  EXPECT_EQ(files_in(dir / "out").size(), edited.original.entries().size() - 1);
}

TEST(ExtractCommand, WritesNothingOutsideItsFolderAndPrintsNoEscape) {
  EditedCache edited("macos-arm64e");
  edited.set_at(edited.image("libfans").name().data(), std::to_array("/../\x1b[2Jescaped"));
  const TempDir dir;
  fs::create_directories(dir / "top/out");
  fs::create_directories(dir / "top/elsewhere");
  fs::create_directory_symlink("../elsewhere", dir / "top/out/System");
  const Outcome outcome = run({program_path("uncache"), "extract", edited.save(dir / "cache"), "-o", dir / "top/out"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, testing::AllOf(HasSubstr("leads out of the output folder"), HasSubstr("a symbolic link"),
                                          testing::Not(HasSubstr("\x1b"))));
  EXPECT_EQ(files_in(dir / "top").size(), files_in(dir / "top/out").size());
}

TEST(ExtractCommand, AFullDiskLeavesTheEarlierFileAndNoOther) {
  const TempDir dir;
  fs::create_directories(dir / "usr/lib");
  write_file(dir / "usr/lib/libIOReport.dylib", "earlier");
  const Outcome outcome = run({"sh", "-c", R"(ulimit -f 8; exec "$0" extract "$1" libIOReport -o "$2")",
                               program_path("uncache"), Corpus("macos-arm64e").main_file(), dir.path()});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("cannot write"));
  EXPECT_THAT(files_in(dir.path()), testing::ElementsAre("libIOReport.dylib"));
  EXPECT_EQ(read_file(dir / "usr/lib/libIOReport.dylib"), "earlier");
}

std::string check(const std::string& content) {
  const TempDir dir;
  write_file(dir / "file", content);
  const Outcome outcome = run({program_path("uncache"), "check", dir / "file"});
  EXPECT_EQ(outcome.status, outcome.out.contains("0 failed") ? 0 : 1);
  return outcome.out;
}

TEST(CheckCommand, PassesWhatTheLinkerMade) {
  for (const char* name : {"macos-arm64e", "macos-x86_64", "watchos-arm64_32"})
    EXPECT_THAT(run({program_path("uncache"), "check", Corpus(name).input("/")}).out, HasSubstr(" 0 failed"));
}

TEST(CheckCommand, FailsEachSectionThatIsLeftAsTheCacheHasIt) {
  const dsc::Cache cache(Corpus("ios-arm64e").main_file());
  const Extracted good(cache, "/System/Library/PrivateFrameworks/PowerMetrics.framework/PowerMetrics");
  EXPECT_THAT(check(good.bytes), HasSubstr("1 passed"));
  for (const auto& [name, fault] :
       {std::pair("__text", "branches that leave the file"), std::pair("__text", "references that leave the file"),
        std::pair("__auth_stubs", "stubs that leave the file"), std::pair("__unwind_info", "personality"),
        std::pair("__objc_methlist", "Objective-C names")}) {
    const macho::Section& section = *good.image.find_section(name);
    std::string bytes = good.bytes;
    bytes.replace(section.range.start - good.image.address(), section.range.size,
                  cache.bytes(section.range, "").text());
    EXPECT_THAT(check(bytes), HasSubstr(fault));
  }
  EXPECT_THAT(check(good.bytes.substr(0, 5000)), HasSubstr("cut short"));
  EXPECT_THAT(check("text"), HasSubstr("not a Mach-O file"));
}

} // namespace
} // namespace uncache::test
