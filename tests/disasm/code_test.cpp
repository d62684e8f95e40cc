#include "disasm/graph_formats.h"
#include "disasm/listing.h"
#include "disasm/logs.h"
#include "disasm/references.h"
#include "disasm/xref.h"
#include "macho/file.h"
#include "tests/common/harness.h"
#include "tests/disasm/tiny_library.h"

#include <random>
#include <utility>

// Shapes of code that shipped libraries have and the samples lack. The encodings are those of LLVM's assembler.
namespace uncache::test {
namespace {

using namespace std::string_literals;
using namespace testing;
using disasm::Call;

constexpr Address text = TinyLibrary::text, got = TinyLibrary::got;
constexpr std::uint32_t ret = 0xd65f03c0, bl_elsewhere = 0x94040000, b_elsewhere = 0x14040000;

struct Loaded {
  explicit Loaded(const TinyLibrary& library) : bytes(library.bytes()) {}

  std::string bytes;
  macho::File file{ByteView(std::as_bytes(std::span(bytes)), "file"), "tiny"};
  disasm::Lister lister{file.image()};
  disasm::Analysis& analysis = lister.analysis();

  std::vector<Call> calls() { return analysis.trace(analysis.functions().front()).calls; }
  std::vector<disasm::Line> lines() { return lister.list(analysis.functions().front()).lines; }
};

TEST(Trace, KnowsTheArgumentsThatAllPathsAgreeOn) {
  Loaded loaded({{{"_f", words({
                             0x320083f3,   // mov w19, #0x10001
                             0x72a56213,   // movk w19, #0x2b10, lsl #16
                             0xb4000040,   // cbz x0, 1f
                             bl_elsewhere, //
                             0x11000660,   // 1: add w0, w19, #1
                             0x92800021,   // mov x1, #-2
                             0x528000e2,   // mov w2, #7
                             0xb4000043,   // cbz x3, 2f
                             0x52800102,   // mov w2, #8
                             0xb200f3e3,   // 2: mov x3, #0x5555555555555555
                             bl_elsewhere,
                             bl_elsewhere,
                             ret,
                         })}}});
  const std::vector<Call> calls = loaded.calls();
  ASSERT_THAT(calls, SizeIs(3));
  EXPECT_THAT(std::span(calls[1].arguments).first(4),
              ElementsAre(0x2b100002U, UINT64_MAX - 1, std::nullopt, 0x5555555555555555U));
  EXPECT_THAT(calls[2].arguments, Each(std::nullopt));
}

TEST(Trace, FollowsAGotSlotToItsCallsUntilTheRegisterIsLost) {
  Loaded loaded({{{"_f", words({
                             0xb0000008, // adrp x8, got
                             0xf9400514, // ldr x20, [x8, #8]
                             0xd63f0280, // 1: blr x20
                             0xb5ffffe0, // cbnz x0, 1b
                             0xb0000011, // adrp x17, got
                             0x91004231, // add x17, x17, #16
                             0xf9400230, // ldr x16, [x17]
                             0xd73f0a11, // blraa x16, x17
                             0xd63f0200, // blr x16
                             0xd61f0280, // br x20
                         })}}});
  EXPECT_THAT(loaded.calls(),
              ElementsAre(Field(&Call::slot, got + 8), Field(&Call::slot, got + 16), Field(&Call::slot, std::nullopt),
                          AllOf(Field(&Call::slot, got + 8), Field(&Call::is_tail, true))));
}

TEST(Trace, AnOutlinedFunctionMayChangeAnyRegister) {
  Loaded loaded({{{"_f", words({
                             0x52800033, // mov w19, #1
                             0x528000a1, // mov w1, #5
                             0x94000003, // bl outlined
                             0x2a1303e0, // mov w0, w19
                             b_elsewhere,
                         })},
                  {"_OUTLINED_FUNCTION_0", words({0x52800053 /* mov w19, #2 */, ret})}}});
  EXPECT_THAT(std::span(loaded.calls().at(1).arguments).first(2), ElementsAre(2U, 5U));
}

TEST(Listing, ShowsAJumpTableThatIsNotMarkedAsData) {
  Loaded loaded({{{"_f", words({
                             0x7100041f, // cmp w0, #1
                             0x540000e8, // b.hi 2f
                             0x100000f1, // adr x17, table
                             0xb8a07a30, // ldrsw x16, [x17, x0, lsl #2]
                             0x10000011, // 1: adr x17, 1b
                             0x8b100230, // add x16, x17, x16
                             0xd61f0200, // br x16
                             0xd503201f, // nop
                             ret,        // 2:
                             12,         // table:
                             16,
                         })}}});
  const std::vector<disasm::Line> lines = loaded.lines();
  EXPECT_THAT(lines[6].cases, ElementsAre(text + 28, text + 32));
  EXPECT_EQ(lines[8].label_comment, "case 1");
  EXPECT_EQ(lines[10].spelling.mnemonic, ".long");
  EXPECT_EQ(lines[10].comment, "case 1: loc_10420");
}

TEST(Listing, GoesOnAfterAWordThatCapstoneDoesNotKnow) {
  Loaded loaded({{{"", words({0xdac1a7fe, 0x00201220 /* Apple's AMX */, 0x5520005f}) + "\x01\x02"}}});
  std::vector<std::string> texts;
  for (const disasm::Line& line : loaded.lines())
    texts.push_back(line.spelling.mnemonic + ' ' + line.spelling.operands);
  EXPECT_THAT(texts, ElementsAre("pacibsppc ", ".long 0x00201220", "retabsppc 0x10400", ".byte 0x01, 0x02"));
}

TEST(Listing, CoversRandomBytesExactly) {
  std::mt19937 random(7);
  for (int round = 0; round < 20; ++round) {
    std::string code(1 + (random() % 1000), '\0');
    std::ranges::generate(code, [&] { return static_cast<char>(random()); });
    Loaded loaded({{{"_f", code}}, round % 2 == 0 ? macho::Cpu::arm64 : macho::Cpu::x86_64});
    Address next = text;
    for (const disasm::Instruction& instruction : loaded.analysis.reader().read({text, code.size()}).instructions)
      EXPECT_EQ(std::exchange(next, next + instruction.size), instruction.address);
    EXPECT_EQ(next, text + code.size());
    EXPECT_THAT(loaded.lines(), Not(IsEmpty()));
  }
}

TEST(Listing, RefusesOtherProcessors) {
  constexpr std::uint32_t powerpc_64 = 0x01000012;
  EXPECT_THAT([] { const Loaded loaded({{{"_f", words({ret})}}, powerpc_64}); }, fails_with("only arm64"));
}

TEST(X86, FollowsRegistersAndTakesNoImmediateForACall) {
  Loaded loaded({{{"_f", "\x4c\x8b\x35\x01\x0c\x00\x00"             // mov r14, [got + 8]
                         "\x41\xff\xd6"                             // 1: call r14
                         "\x85\xc0"                                 // test eax, eax
                         "\x75\xf9"                                 // jne 1b
                         "\xff\x15\xfc\x0b\x00\x00"                 // call [got + 16]
                         "\x48\xb8\xe8\xe5\xff\xff\xff\x00\x00\x00" // movabs rax, the bytes of `call _f`
                         "\x41\xff\xe6"s}},                         // jmp r14
                 macho::Cpu::x86_64});
  EXPECT_THAT(loaded.calls(),
              ElementsAre(Field(&Call::slot, got + 8), Field(&Call::slot, got + 16), Field(&Call::slot, got + 8)));
  const symbols::Scope scope(loaded.file.image());
  EXPECT_THAT(disasm::XrefSearch(scope, {{text}}).in(loaded.analysis), IsEmpty());
  EXPECT_THAT(disasm::XrefSearch(scope, {{got + 16}}).in(loaded.analysis),
              ElementsAre(FieldsAre(text + 14, got + 16, disasm::Xref::Kind::call)));
}

TEST(References, TellATailCallFromALoop) {
  using enum disasm::Reference::Kind;
  Loaded loaded({{{"_f", words({
                             0x10000060, // adr x0, _g
                             0xb4000040, // cbz x0, _g
                             0x17fffffe, // b _f
                         })},
                  {"_g", words({0x17fffffd /* b _f */})}}});
  EXPECT_THAT(disasm::find_references(loaded.analysis.code()),
              ElementsAre(FieldsAre(text, text + 12, address), FieldsAre(text + 4, text + 12, tail_call),
                          FieldsAre(text + 12, text, tail_call)));
}

TEST(Logs, AreFoundByTheirTextsWhereTheCalleeIsUnknown) {
  using disasm::LogSite;
  Loaded loaded({.functions = {{"_f", words({
                                          0xb4000080,   // cbz x0, 1f
                                          0x90000003,   // adrp x3, "one"
                                          0x91200063,   // add x3, x3, #0x800
                                          0x14000003,   // b 2f
                                          0x90000003,   // 1: adrp x3, "two"
                                          0x91201063,   // add x3, x3, #0x804
                                          0x52800202,   // 2: mov w2, #0x10
                                          bl_elsewhere, //
                                          0x52800022,   // mov w2, #1
                                          0x90000004,   // adrp x4, "one"
                                          0x91200084,   // add x4, x4, #0x800
                                          0x90000005,   // adrp x5, "two"
                                          0x912010a5,   // add x5, x5, #0x804
                                          b_elsewhere,
                                      })}},
                 .log_string_bytes = "one\0two\0"s});
  const auto none = Eq(std::nullopt);
  EXPECT_THAT(disasm::find_log_sites(loaded.analysis),
              ElementsAre(FieldsAre(text + 28, LogSite::Kind::os_log, none, "one", none, "error", _),
                          FieldsAre(text + 28, LogSite::Kind::os_log, none, "two", none, "error", _),
                          FieldsAre(text + 52, LogSite::Kind::signpost, none, "two", "one", "begin", _)));
}

/// One provider with one probe, laid out as in <sys/dtrace.h>.
std::string dof_with(std::uint32_t site_count) {
  const auto section = [](std::uint32_t type, std::uint32_t entry_size, std::uint32_t offset, std::uint32_t size) {
    return words({type, 1, 1, entry_size, offset, 0, size, 0});
  };
  return "\177DOF"s + words({0, 0, 0, 0, 64, 32, 4, 64, 0, 0, 0, 0, 0, 0, 0}) + //
         section(8, 0, 288, 12) + section(16, 48, 236, 48) + section(18, 4, 284, 4) + section(15, 0, 192, 44) +
         words({0, 1, 0, 2, 1, 0, 0, 0, 0, 0, 0}) +                   // the provider
         words({0, 0, 0, 6, 0, 0, 0, 0, site_count << 16, 0, 0, 0}) + // the probe
         words({static_cast<std::uint32_t>(text + 4 - TinyLibrary::dof)}) + "\0tiny\0begin\0"s;
}

TEST(Logs, ListDTraceProbes) {
  Loaded loaded({.functions = {{"_f", words({0xd503201f, 0xd503201f, ret})}}, .dof_bytes = dof_with(1)});
  EXPECT_THAT(disasm::find_log_sites(loaded.analysis),
              ElementsAre(FieldsAre(text + 4, disasm::LogSite::Kind::dtrace, _, _, "tiny:begin", _, _)));
}

TEST(Logs, RefuseProbesThatCannotFit) {
  Loaded loaded({.functions = {{"_f", words({ret})}}, .dof_bytes = dof_with(0xFFFF)});
  EXPECT_THAT([&] { std::ignore = disasm::find_log_sites(loaded.analysis); },
              fails_with("__dof_tiny: it lists more probes"));
}

TEST(GraphFormats, KeepNamesAsText) {
  const disasm::CallGraph graph{.nodes = {{.symbol = "a\"]\\N<b>&lt;\n%%{x}$$"}}};
  EXPECT_THAT(disasm::to_dot(graph), HasSubstr(R"([label="a\"]\\N<b>&amp;lt;\\n%%{x}$$"])"));
  EXPECT_THAT(disasm::to_mermaid(graph),
              HasSubstr(R"(["a#34;]#92;N#60;b#62;#38;lt#59;#92;n#37;#37;#123;x#125;$#36;"])"));
}

} // namespace
} // namespace uncache::test
