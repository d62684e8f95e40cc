#include "symbols/demangle.h"
#include "symbols/query/find_symbol.h"
#include "symbols/query/name_matcher.h"
#include "symbols/query/pattern.h"
#include "tests/common/harness.h"

#include <random>

namespace uncache::symbols {
namespace {

using testing::HasSubstr;
using testing::Optional;

bool answers_to(std::string_view symbol, std::string_view typed) {
  return !NameMatcher(std::span(&typed, 1)).match(symbol).empty();
}

TEST(NameMatcher, TakesACxxNameWithoutItsOptionalParts) {
  constexpr std::string_view clamp = "__ZNK4fans3Fan5clampIlEET_S2_"; // long fans::Fan::clamp<long>(long) const
  for (const char* typed : {"clamp", "Fan::clamp", "fans::Fan::clamp<long>", "fans::Fan::clamp<long>(long)",
                            "long fans::Fan::clamp<long>( long ) const"})
    EXPECT_TRUE(answers_to(clamp, typed)) << typed;
  for (const char* typed : {"lamp", "Fan", "fans::clamp", "ans::Fan::clamp", "clamp<int>", "clamp<long>(int)"})
    EXPECT_FALSE(answers_to(clamp, typed)) << typed;
  EXPECT_TRUE(answers_to("__Znwm", "operator new"));
  EXPECT_TRUE(answers_to("__ZN4fans3FanD1Ev", "Fan::~Fan"));
}

TEST(NameMatcher, DoesNotTakeAClassForItsTables) {
  EXPECT_FALSE(answers_to("__ZTVN4fans3FanE", "fans::Fan"));
  EXPECT_TRUE(answers_to("__ZTVN4fans3FanE", "vtable for fans::Fan"));
}

TEST(ParseAddress, ReadsHexadecimalOnly) {
  for (const char* text : {"0x1800a4000", "0X1800A4000", "1800a4000", "sub_1800a4000"})
    EXPECT_THAT(parse_address(text), Optional(0x1800A4000)) << text;
  for (const char* text : {"", "0x", "face", "0x12g", "0x10000000000000000"})
    EXPECT_FALSE(parse_address(text)) << text;
}

TEST(Pattern, MatchesAroundBytesThatAreNotUtf8) {
  EXPECT_TRUE(Pattern::regex("^.s$").matches("µs"));
  EXPECT_TRUE(Pattern::regex("key").matches("\xFF\xC3key"));
  EXPECT_FALSE(Pattern::glob("a.c").matches("abc"));
}

TEST(Pattern, RequiresOnlyTextThatEveryMatchHolds) {
  EXPECT_EQ(Pattern::regex("^IOReport.*Name").required_text(), "IOReport");
  std::mt19937 random(7);
  const auto random_text = [&](std::initializer_list<const char*> parts) {
    std::string text;
    for (std::size_t count = 1 + (random() % 5); count > 0; --count)
      text += std::data(parts)[random() % parts.size()];
    return text;
  };
  int narrowed = 0;
  for (int i = 0; i < 2000; ++i) {
    const Pattern pattern = Pattern::regex(random_text({"a", "ab", "b*", "a?", "b+", "a{0,2}", "\\.", "\\.?", ".", "|",
                                                        "(a|b)", "[ab]", "\\w", "µ?", "a(?#)*", "(?i)", "$"}));
    for (int j = 0; j < 20; ++j)
      if (const std::string text = random_text({"a", "b", "A", ".", "µ"}); pattern.matches(text)) {
        ASSERT_THAT(text, HasSubstr(std::string(pattern.required_text())));
        narrowed += pattern.required_text().empty() ? 0 : 1;
      }
  }
  EXPECT_GT(narrowed, 1000);
}

TEST(Pattern, GivesUpOnEndlessBacktracking) {
  EXPECT_THAT([] { std::ignore = Pattern::regex("^(a|aa)+$").matches(std::string(100, 'a') + 'b'); },
              test::fails_with("gave up"));
}

/// `void f(P<int, int>, P<S, S>, ...)`, where each S is the parameter before, so each doubles the text.
std::string doubling_name(int levels) {
  constexpr std::string_view digits = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ";
  std::string name = "__Z1f1PIiiE";
  for (int level = 0; level < levels; ++level)
    name += std::format("S_IS{0}_S{0}_E", digits.at(level));
  return name;
}

TEST(Demangle, LeavesOtherNamesAlone) {
  for (const char* name : {"_i", "_main", "__Z", "__Zgarbage", "____Z_block_invoke", ""})
    EXPECT_FALSE(demangle(name)) << name;
}

TEST(Demangle, NamesTheFunctionOfABlock) {
  EXPECT_THAT(demangle("____ZN4fans4stopEv_block_invoke_2"), Optional(HasSubstr("block in fans::stop()")));
}

TEST(Demangle, TakesANameThatRefersBackOften) {
  std::string name = "__Z1f1P";
  for (int i = 0; i < 200; ++i)
    name += "S_";
  EXPECT_EQ(std::ranges::count(demangle(name).value_or(""), 'P'), 201);
  EXPECT_EQ(std::ranges::count(demangle(doubling_name(9)).value_or(""), 'i'), 2046);
}

TEST(Demangle, RefusesANameThatExplodesAndCarriesOn) {
  EXPECT_FALSE(demangle(doubling_name(35)));
  std::string few_parts = "__Z1f1PIiiE"; // six parts, each repeated 100 times
  for (int level = 0; level < 6; ++level) {
    few_parts += "S_I";
    for (int i = 0; i < 100; ++i)
      few_parts += std::format("S{}_", level);
    few_parts += 'E';
  }
  EXPECT_FALSE(demangle(few_parts));
  EXPECT_FALSE(demangle("__Z1f" + std::string(100'000, 'P') + 'i'));
  EXPECT_TRUE(demangle(doubling_name(9)));
}

} // namespace
} // namespace uncache::symbols
