#include "dsc/slide_info.h"
#include "macho/file.h"
#include "macho/trie.h"
#include "support/byte_writer.h"
#include "symbols/arm64.h"
#include "symbols/stubs.h"
#include "tests/common/corpus.h"

#include <random>

namespace uncache::test {
namespace {

ByteView view_of(std::string_view bytes) { return {std::as_bytes(std::span(bytes)), "sample"}; }
ByteView view_of(const ByteWriter& bytes) { return {bytes.bytes(), "sample"}; }

// The words are from shipped caches.
TEST(PointerEncoding, DecodesAll34BitsOfSlideInfo5) {
  const macho::PointerEncoding v5{.format = macho::PointerFormat::arm64e_shared_cache, .base = 0x180000000};
  EXPECT_EQ(v5.decode(0x0010000076817789).pointer.target, 0x1F6817789U);
  EXPECT_EQ(v5.decode(0x0010000076817789).next, 8U);
  EXPECT_EQ(v5.decode(0x801400013EE3CC2C).pointer.target, 0x2BEE3CC2CU);
  EXPECT_EQ(v5.decode(0x801400013EE3CC2C).pointer.signing, macho::Signing::for_stub());
}

TEST(SlideInfo, Version4TellsNumbersFromPointersAndFollowsExtraChains) {
  ByteWriter info;
  info.write(std::array<std::uint32_t, 6>{4, 0x1000, 40, 1, 42, 2}, std::uint64_t{0xC0000000},
             std::uint64_t{0x1A000000});
  info.write(std::array<std::uint16_t, 3>{0x8000, 0, 0x8000 | 8});
  ByteWriter data;
  data.write(
      std::array<std::uint32_t, 9>{0x40010000, 0x40000007, 0x7FFFFFFF, 0x00020000, 0x99999, 0, 0, 0, 0x00030000});
  std::vector<macho::Fixup> found;
  dsc::SlideInfo(view_of(info), view_of(data), 0x1000, 4).collect({0x1000, data.size()}, found);
  std::vector<std::pair<Address, Address>> pointers;
  pointers.reserve(found.size());
  for (const macho::Fixup& fixup : found)
    pointers.emplace_back(fixup.slot, fixup.pointer.target);
  EXPECT_EQ(pointers, (decltype(pointers){{0x1000, 0x1A010000}, {0x100C, 0x1A020000}, {0x1020, 0x1A030000}}));
}

TEST(Trie, RefusesACycle) {
  const macho::Trie trie(view_of({"\0\1a\0\0", 5}));
  EXPECT_THAT([&] { trie.for_each([](std::string_view, ByteView) {}); }, fails_with("cycle"));
  EXPECT_FALSE(trie.find("aaaa"));
}

class Words final : public macho::AddressSpace {
public:
  Words(Address at, std::vector<arm64::Word> words) : words_(std::move(words)) {
    set_cpu({macho::Cpu::arm64, 2});
    set_mappings({{{at, 4 * words_.size()}, {std::as_bytes(std::span(words_)), "words"}}});
  }
  std::optional<macho::Pointer> pointer_at(Address) const override { return std::nullopt; }
  void collect_pointers(Range, std::vector<macho::Fixup>&) const override {}
  const macho::Image* image_at(Address) const override { return nullptr; }
  const macho::Image* find_image(std::string_view) const override { return nullptr; }

private:
  std::vector<arm64::Word> words_;
};

// The first two are from shipped OS 27 caches.
TEST(Stubs, MatchWholeShapesOnly) {
  const auto decode = [](Address at, std::vector<arm64::Word> words) {
    return symbols::decode_stub(Words(at, std::move(words)), at);
  };
  EXPECT_EQ(decode(0x188138000, {0x10826170, 0xD28136F1, 0x8B115610, 0xD61F0200})->address, 0x2BEE3CC2CU);
  EXPECT_EQ(decode(0x188000F30, {0xD036B2E1, 0x91300021, 0x17FFFE32, 0xD4200020})->address, 0x1F565EC00U);
  EXPECT_FALSE(decode(0x1000, {0x90000008, 0xF9400100, 0xD65F03C0})); // adrp x8; ldr x0, [x8]; ret
}

TEST(Arm64, EncodesEachTargetInReachAndRefusesTheRest) {
  std::mt19937_64 random(1);
  for (int i = 0; i < 2000; ++i) {
    const Address at = 0x400000000 + (random() % 0x1000000 * 4);
    const std::int64_t distance = signed_bits(random(), 0, 20 + (i % 14)) * 4;
    EXPECT_EQ(arm64::with_branch_target(arm64::b, at, at + distance) != arm64::unreachable,
              distance >= -(1 << 27) && distance < 1 << 27);
    const auto pages = static_cast<std::int64_t>(((at + distance) / 4096) - (at / 4096));
    EXPECT_EQ(arm64::with_page(arm64::adrp, at, at + distance) != arm64::unreachable,
              pages >= -(1 << 20) && pages < 1 << 20);
  }
  EXPECT_EQ(arm64::with_page_offset(arm64::ldr_x, 0x1004), arm64::unreachable);
}

TEST(Arm64, KnowsWhichRegistersAnInstructionWrites) {
  for (const auto& [word, written] : std::vector<std::pair<arm64::Word, std::uint32_t>>{
           {0xA8C17BFD, 3U << 29}, // ldp x29, x30, [sp], #16
           {0xF8008D20, 1U << 9},  // str x0, [x9, #8]!
           {0xF9000688, 0},        // str x8, [x20, #8]
           {0x3DC00100, 0},        // ldr q0, [x8]
           {0x9E660008, 1U << 8},  // fmov x8, d0
           {0x9E670100, 0},        // fmov d0, x8
           {0xFA400904, 0},        // ccmp x8, #0, #4, eq
           {0xC80AFD28, 1U << 10}, // stlxr w10, x8, [x9]
           {0xD53BD068, 1U << 8},  // mrs x8, tpidrro_el0
       })
    EXPECT_EQ(arm64::written_registers(word), written) << hex(word);
}

TEST(FatFile, GivesTheSliceThatIsAskedFor) {
  ByteWriter fat;
  const auto big = [&](std::size_t value) { fat.write(std::byteswap(static_cast<std::uint32_t>(value))); };
  const std::array thin{read_file(Corpus("macos-x86_64").input("/usr/bin/powerdemo")),
                        read_file(Corpus("macos-arm64e").input("/usr/bin/powerdemo"))};
  big(macho::fat_magic);
  big(2);
  for (std::size_t offset = 48; const std::string& file : thin) {
    for (const std::size_t field : std::array<std::size_t, 5>{
             view_of(file).read<std::uint32_t>(4), view_of(file).read<std::uint32_t>(8), offset, file.size(), 0})
      big(field);
    offset += file.size();
  }
  for (const std::string& file : thin)
    fat.append(view_of(file).bytes());
  EXPECT_EQ(macho::choose_slice(view_of(fat)).bytes.text(), thin[1]);
  EXPECT_EQ(macho::choose_slice(view_of(fat), "x86_64").bytes.text(), thin[0]);
  EXPECT_THAT([&] { return macho::choose_slice(view_of(fat), "arm64_32"); }, fails_with("only x86_64, arm64e"));
}

} // namespace
} // namespace uncache::test
