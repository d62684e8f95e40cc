#include "support/escape.h"
#include "support/line_reader.h"
#include "support/suggest.h"
#include "tests/common/harness.h"

#include <zlib.h>

namespace uncache::test {
namespace {

TEST(Escape, KeepsTextAndDisarmsTheRest) {
  EXPECT_EQ(for_terminal("é\x1b[2J\n\xC2\x9B\xFF"), R"(é\x1b[2J\n\xc2\x9b\xff)");
  EXPECT_EQ(c_quoted(R"(a"\)"), R"("a\"\\")");
  EXPECT_EQ(for_markup("</script>&\"'"), "&lt;/script&gt;&amp;&quot;&#39;");
  EXPECT_EQ(for_csv("=1,\"2\""), R"("'=1,""2""")");
}

TEST(Suggestions, OfferOnlyNearNames) {
  Suggestions nearest("_CFRelese");
  for (const char* name : {"_malloc", "_CFRelease", "_CFArrayCreate"})
    nearest.consider(name);
  EXPECT_EQ(nearest.hint(), "; did you mean _CFRelease?");
}

TEST(LineReader, ReadsLinesAsPeopleSaveThem) {
  const TempDir dir;
  write_file(dir / "text", "\xEF\xBB\xBFone\r\n\nold\rtwo");
  LineReader reader(dir / "text");
  EXPECT_EQ(reader.next(), "one");
  EXPECT_EQ(reader.next(), "");
  EXPECT_EQ(reader.next(), "old");
  EXPECT_EQ(reader.next(), "two");
  EXPECT_TRUE(reader.line_is_unfinished());
  EXPECT_FALSE(reader.next());
}

TEST(LineReader, ACrlfMayStraddleTwoReads) {
  const TempDir dir;
  write_file(dir / "text", std::string(65535, 'x') + "\r\nnext\r\n");
  LineReader reader(dir / "text");
  EXPECT_EQ(reader.next(), std::string(65535, 'x'));
  EXPECT_EQ(reader.next(), "next");
  EXPECT_FALSE(reader.next());
}

TEST(LineReader, ReadsALargeFileWholeAndMayBeDroppedMidway) {
  const TempDir dir;
  const auto line = [](int number) { return std::to_string(number) + std::string(number % 200, 'x'); };
  std::string text;
  for (int i = 0; i < 50'000; ++i)
    text += line(i) + '\n';
  write_file(dir / "text", text);
  EXPECT_EQ(LineReader(dir / "text").next(), "0");
  LineReader reader(dir / "text");
  for (int i = 0; i < 50'000; ++i)
    ASSERT_EQ(reader.next(), line(i));
  EXPECT_FALSE(reader.next());
}

TEST(LineReader, RefusesAGzipBomb) {
  const TempDir dir;
  gzFile file = gzopen((dir / "bomb").c_str(), "wb1");
  const std::string megabyte(1 << 20, 'x');
  for (int i = 0; i < 40; ++i)
    gzwrite(file, megabyte.data(), 1 << 20);
  gzclose(file);
  EXPECT_THAT([&] { LineReader(dir / "bomb").next(); }, fails_with("longer than the limit"));
}

} // namespace
} // namespace uncache::test
