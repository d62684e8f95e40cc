#include "support/byte_view.h"
#include "support/byte_writer.h"

#include "tests/common/harness.h"

namespace uncache::test {
namespace {

ByteView view_of(std::string_view bytes) { return {std::as_bytes(std::span(bytes)), "sample"}; }

TEST(ByteView, RefusesRangesThatWrapAround) {
  const ByteView view = view_of("0123456789");
  EXPECT_THAT([&] { return view.slice(8, UINT64_MAX - 3); }, fails_with("sample: need"));
  EXPECT_THAT([&] { return view.table(0, std::uint64_t{1} << 61, 8); }, fails_with("ends at 0xa"));
  EXPECT_THAT([&] { return view.from(11); }, fails_with("offset 0xb"));
  EXPECT_EQ(view.slice(10, 0).size(), 0U);
}

TEST(ByteView, NeedsAStringToEndInsideIt) {
  const ByteView view = view_of({"ab\0cd", 5});
  EXPECT_EQ(view.c_string(0), "ab");
  EXPECT_THAT([&] { return view.c_string(3); }, fails_with("runs past its end"));
  EXPECT_FALSE(view.find_c_string(99));
}

TEST(ByteWriter, KeepsWhatItHoldsAsItGrowsAndOverwritesOnlyThat) {
  ByteWriter out;
  for (std::int64_t value = -5000; value < 5000; value += 7)
    out.sleb(value * value * value);
  ByteCursor cursor({out.bytes(), "sample"});
  for (std::int64_t value = -5000; value < 5000; value += 7)
    ASSERT_EQ(cursor.sleb(), value * value * value);
  EXPECT_TRUE(cursor.at_end());
  EXPECT_THAT([&] { out.overwrite(out.size() - 3, 0); }, fails_with("need 4 bytes"));
}

TEST(ByteCursor, ReadsUleb128AsDwarfDefinesIt) {
  EXPECT_EQ(ByteCursor(view_of("\xB9\x64")).uleb(), 12857U);
  const std::string endless(16, '\x80');
  EXPECT_THAT([&] { return ByteCursor(view_of(endless)).uleb(); }, fails_with("longer than 64 bits"));
}

} // namespace
} // namespace uncache::test
