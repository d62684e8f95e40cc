#include "tests/common/edited_cache.h"

namespace uncache::test {
namespace {

using testing::HasSubstr;

/// Turns libIOReport's table of function starts into the record of a library that it loads lazily.
class LazyLibrary : public testing::Test {
protected:
  LazyLibrary() {
    EditedCache edited("macos27-arm64e");
    const macho::Image& image = edited.image("libIOReport");
    struct Record {
      std::array<std::uint32_t, 8> fields{32, 0, 0x000C0000, 0, 2, 24, 60, 65};
      std::array<char, 40> names{"/usr/lib/libedgecases.dylib\0_one\0_two"};
    } record;
    EXPECT_GE(image.linkedit_data(macho::lc_function_starts).size(), sizeof record);
    edited.set_at(image.linkedit_data(macho::lc_function_starts).bytes().data(), record);
    edited.set_at(image.find_command(macho::lc_function_starts)->bytes.bytes().data(), macho::lc_lazy_load_dylib_info);
    cache_ = edited.save(dir.path() / "cache");
  }

  [[nodiscard]] std::string uncache(std::vector<std::string> arguments) const {
    arguments.insert(arguments.begin(), {program_path("uncache"), "-c", cache_});
    const Outcome outcome = run(arguments);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return outcome.out;
  }

  TempDir dir;

private:
  std::string cache_;
};

TEST_F(LazyLibrary, IsAmongTheLinksOfBothEnds) {
  EXPECT_THAT(uncache({"symbols", "libIOReport", "--dependencies", "--json"}),
              HasSubstr(R"(libedgecases.dylib","kind":"lazy","symbol_count":2)"));
  EXPECT_THAT(uncache({"symbols", "libedgecases", "--dependents", "--json"}),
              HasSubstr(R"(libIOReport.dylib","kind":"lazy","symbol_count":2)"));
  EXPECT_THAT(uncache({"symbols", "--importers", "_two"}), HasSubstr("libIOReport"));
}

TEST_F(LazyLibrary, SurvivesExtraction) {
  std::ignore = uncache({"extract", "libIOReport", "-o", dir / "out"});
  EXPECT_THAT(uncache({"symbols", dir / "out/usr/lib/libIOReport.dylib", "--dependencies"}), HasSubstr("lazy"));
}

} // namespace
} // namespace uncache::test
