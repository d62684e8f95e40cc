#include "symbols/query/c_types.h"
#include "symbols/query/objc_header.h"
#include "tests/common/corpus.h"

#include <random>

namespace uncache::objc {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using Kind = Interface::Kind;

std::string declared(std::string_view encoding) {
  CTypes types;
  const auto text = decode_type(encoding).and_then([&](const Type& type) { return types.declare_field(type, "x"); });
  return text ? types.declarations() + *text : "nothing";
}

TEST(TypeDecoder, SpellsTypesAsC) {
  EXPECT_EQ(declared("Q"), "unsigned long long x");
  EXPECT_EQ(declared("r*"), "const char *x");
  EXPECT_EQ(declared("[2[3^f]]"), "float *x[2][3]");
  EXPECT_EQ(declared("^[4i]"), "int (*x)[4]");
  EXPECT_EQ(declared("b3"), "unsigned int x:3");
  EXPECT_EQ(declared("Ai"), "_Atomic(int) x");
  EXPECT_EQ(declared(R"(@"NSView<A><B>")"), "@class NSView;\n@protocol A, B;\nNSView<A, B> *x");
  EXPECT_EQ(declared(R"(@?<B@?@"NSError"q>)"), "@class NSError;\n_Bool (^x)(NSError *, long long)");
  EXPECT_EQ(declared("^{Opaque}"), "struct Opaque;\nstruct Opaque *x");
}

TEST(TypeDecoder, TellsAClassNameFromTheNextFieldsName) {
  EXPECT_THAT(declared(R"({S="a"@"b"@"NSURL""c"i"d"@"NSData"})"),
              HasSubstr("id a;\n    NSURL *b;\n    int c;\n    NSData *d;"));
}

TEST(TypeDecoder, ReadsPunctuationInATemplatesTag) {
  EXPECT_THAT(declared("{function<void (*)(int), op=>=i}"), HasSubstr("struct function_void_int_op_ {"));
}

TEST(TypeDecoder, RefusesWhatIsCutShortOrAbsurd) {
  for (const char* encoding :
       {"", "{CGRect={CGPoint=dd", "[4", "[i]", "^", "@\"NSStr", "@?<v", "ii", "b", "z", "[99999999999999999999999i]"})
    EXPECT_FALSE(decode_type(encoding)) << encoding;
  EXPECT_FALSE(decode_type(std::string(1'000'000, '^') + 'i'));
}

class Header : public testing::Test {
protected:
  void SetUp() override {
    for (const char* name : {"clang-22", "clang"})
      if (clang.empty() && test::run({name, "--version"}).status == 0)
        clang = name;
    if (clang.empty())
      GTEST_SKIP() << "needs clang";
  }

  void expect_accepted(const std::string& header) const {
    const test::Outcome outcome =
        test::run({clang, "-fsyntax-only", "-w", "-x", "objective-c", "-target", "arm64-apple-macos14", "-"}, header);
    EXPECT_EQ(outcome.err, "");
    EXPECT_EQ(outcome.status, 0);
  }

  std::string clang;
};

TEST_F(Header, OfEachSampleImageIsAcceptedByClang) {
  const test::Corpus corpus("macos27-arm64e");
  for (const char* image : {"PowerMetrics", "ThermalMonitor", "Foundation", "libobjc.A"}) {
    const std::string header = corpus.uncache({"objc", image}).out;
    EXPECT_THAT(header, HasSubstr("@end"));
    expect_accepted(header);
  }
  EXPECT_THAT(corpus.uncache({"objc", "PowerMetrics"}).out,
              AllOf(HasSubstr("@interface PMSampler : NSOperation <PMSampling, NSCopying> {"),
                    HasSubstr("@property (nonatomic, getter=isRunning) _Bool running;"),
                    HasSubstr("- (_Bool)sampleWithInterval:(double)arg1 error:(id *)arg2;"),
                    HasSubstr("@interface NSNumber (PMUnits)")));
}

TEST_F(Header, PutsAnOddEncodingInACommentAndGoesOn) {
  const std::string header = write_header(std::array{Interface{
      .name = "A",
      .is_root = true,
      .ivars = {{"_empty", "", 8, 8}, {"_next", "i", 16, 4}},
      .methods = {{'-', "frame", "{CGRect={CGPoint=dd"}, {'-', "setVector:", "v32@0:816"}, {'-', "ok", "v16@0:8"}}}});
  EXPECT_THAT(header, AllOf(HasSubstr(R"(// "_empty", type "", 8 bytes)"), HasSubstr("    int _next;"),
                            HasSubstr(R"(// - frame, types "{CGRect={CGPoint=dd")"),
                            HasSubstr(R"(// - setVector:, types "v32@0:816")"), HasSubstr("\n- (void)ok;")));
  expect_accepted(header);
}

TEST_F(Header, KeepsNamesInertAndSurvivesCycles) {
  constexpr std::string_view evil = "X\n#error injected\x1B[2J */ \\";
  const std::string header = write_header(std::array{
      Interface{.kind = Kind::protocol, .name = "P", .protocols = {"Q"}},
      Interface{.kind = Kind::protocol, .name = "Q", .protocols = {"P", evil}},
      Interface{.name = "A", .superclass = "B", .ivars = {{"same", "i"}, {"default", "i"}}},
      Interface{.name = "B", .superclass = "A", .ivars = {{"same", "d"}}}, Interface{.name = "B"},
      Interface{.name = "id"},
      Interface{.name = evil, .ivars = {{evil, evil}}, .properties = {{evil, evil}}, .methods = {{'+', evil, evil}}},
      Interface{.kind = Kind::category, .category = evil}});
  EXPECT_THAT(header, AllOf(Not(HasSubstr("\n#error")), Not(HasSubstr("\x1B"))));
  expect_accepted(header);
}

std::string random_type(std::mt19937& random, int depth) {
  const auto pick = [&](std::initializer_list<const char*> choices) {
    return std::data(choices)[random() % choices.size()];
  };
  if (depth == 0 || random() % 3 == 0)
    return pick({"i", "d", "v", "*", "@", "@?", "#", ":", "?", "b5", "b0", "B", "t", "jf", "{A}", "@\"A<P>\""});
  std::string type = pick({"^", "r", "A", "V", "[2", "{A=", "{B<int>=", "{?=", "(A=", "@?<"});
  const std::size_t open = std::string_view("[{(@").find(type[0]);
  for (std::size_t parts = open == 0 || open > 3 ? 1 : random() % 4; parts > 0; --parts)
    type += random_type(random, depth - 1);
  return open > 3 ? type : type + "]})>"[open];
}

TEST_F(Header, OfRandomTypesIsAcceptedByClang) {
  std::mt19937 random(4);
  std::deque<std::string> texts;
  const auto keep = [&](std::string text) -> std::string_view { return texts.emplace_back(std::move(text)); };
  Interface cls{.name = "A"};
  for (int i = 0; i < 1500; ++i) {
    const std::string type = random_type(random, 4);
    cls.ivars.push_back({keep(std::format("i{}", i)), keep(type)});
    cls.properties.push_back({keep(std::format("p{}", i)), keep("T" + type + ",&,N")});
    cls.methods.push_back({'-', keep(std::format("m{}:", i)), keep(std::format("{0}@:{0}", type))});
  }
  const std::string header = write_header(std::span(&cls, 1));
  EXPECT_GT(std::ranges::count(header, ';'), 2500);
  expect_accepted(header);
}

} // namespace
} // namespace uncache::objc
