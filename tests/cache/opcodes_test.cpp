#include "macho/file.h"
#include "support/byte_writer.h"
#include "tests/common/harness.h"

#include <format>

namespace uncache::test {
namespace {
using namespace std::string_literals;
using testing::ElementsAre;

struct Tables {
  std::string rebases{}, binds{}, weak_binds{}, lazy_binds{};
  std::vector<std::uint64_t> data = std::vector<std::uint64_t>(32, 0x1040);
};

/// The fixups of a file with __TEXT at 0x1000 and 256 bytes of __DATA at 0x2000.
std::vector<std::string> fixups_of(const Tables& tables) {
  const std::string opcodes = tables.rebases + tables.binds + tables.weak_binds + tables.lazy_binds;
  ByteWriter bytes;
  bytes.write(macho::MachHeader{macho::mh_magic_64, macho::Cpu::arm64, 2, 6, 4, (3 * 72) + 48, 0}, 0);
  const auto segment = [&](std::array<char, 16> name, Address address, std::uint64_t offset, std::uint64_t size) {
    bytes.write(
        macho::SegmentCommand<std::uint64_t>{macho::lc_segment_64, 72, name, address, size, offset, size, 3, 3});
  };
  segment({"__TEXT"}, 0x1000, 0, 512);
  segment({"__DATA"}, 0x2000, 512, 256);
  segment({"__LINKEDIT"}, 0x3000, 768, opcodes.size());
  bytes.write(macho::lc_dyld_info_only, 48);
  for (std::size_t offset = 768;
       const std::string& table : {tables.rebases, tables.binds, tables.weak_binds, tables.lazy_binds}) {
    bytes.write(static_cast<std::uint32_t>(offset), static_cast<std::uint32_t>(table.size()));
    offset += table.size();
  }
  bytes.align(512);
  bytes.append(std::as_bytes(std::span(tables.data)));
  bytes.zeros(768 - bytes.size());
  bytes.append(std::as_bytes(std::span(opcodes)));

  const macho::File file({bytes.bytes(), "sample"}, "sample");
  std::vector<std::string> lines;
  for (const auto& [slot, pointer] : file.fixups()) {
    const macho::Bind bind = pointer.is_bind() ? file.binds()[pointer.bind] : macho::Bind{};
    lines.push_back(pointer.is_bind() ? std::format("{:x} {}{:+} from {}{}", slot, bind.symbol, bind.addend,
                                                    bind.ordinal, bind.weak ? " weak" : "")
                                      : std::format("{:x} {:x}", slot, pointer.target));
  }
  return lines;
}

TEST(FixupOpcodes, EachWayToRebase) {
  EXPECT_THAT(fixups_of({.rebases = "\x11\x21\x08\x52\x41\x60\x01\x30\x08\x70\x10\x80\x02\x08\x00\x51"s}),
              ElementsAre("2008 1040", "2010 1040", "2020 1040", "2030 1040", "2048 1040", "2058 1040"));
}

TEST(FixupOpcodes, EachWayToBind) {
  EXPECT_THAT(fixups_of({.binds = "\x12\x41_a\0\x51\x71\x00\x90\x60\x78\xA0\x08\x3E\x40_b\0\x60\x00\xB1"
                                  "\x20\x81\x01\x80\x08\xC0\x02\x08"s}),
              ElementsAre("2000 _a+0 from 2 weak", "2008 _a-8 from 2 weak", "2018 _b+0 from -2", "2030 _b+0 from 129",
                          "2040 _b+0 from 129"));
}

TEST(FixupOpcodes, LazyAndWeakBindsWinOverTheRebaseOfTheirSlot) {
  EXPECT_THAT(fixups_of({.rebases = "\x11\x21\x00\x54"s,
                         .weak_binds = "\x48_strong\0\x40_w\0\x51\x71\x10\x90\0"s,
                         .lazy_binds = "\x71\x00\x11\x40_a\0\x90\0\x71\x08\x11\x40_b\0\x90\0"s}),
              ElementsAre("2000 _a+0 from 1", "2008 _b+0 from 1", "2010 _w+0 from -3", "2018 1040"));
}

TEST(FixupOpcodes, ThreadedBindsFollowTheirChain) {
  constexpr std::uint64_t next = std::uint64_t{1} << 51, bind = std::uint64_t{1} << 62, sign = std::uint64_t{1} << 63;
  EXPECT_THAT(fixups_of({.binds = "\xD0\x02\x11\x40_a\0\x51\x90\x40_b\0\x90\x71\x00\xD1"s,
                         .data = {bind | 1 | (2 * next), 0, sign | 0x40 | next, 0x1080}}),
              ElementsAre("2000 _b+0 from 1", "2010 1040", "2018 1080"));
}

TEST(FixupOpcodes, DamageIsRefusedAtOnce) {
  const auto reading = [](const std::string& rebases) { return [=] { return fixups_of({.rebases = rebases}); }; };
  const std::string huge = "\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\x7F", back_8 = "\xF8\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\x01";
  EXPECT_THAT(reading("\x21\x00\x80"s + huge + back_8), fails_with("more pointers than the file has room for"));
  EXPECT_THAT(reading("\x21\x00\x60"s + huge), fails_with("a pointer that fixup opcodes name"));
  EXPECT_THAT(reading("\x25\x00"s), fails_with("no segment 5"));
  EXPECT_THAT(reading("\xF0"), fails_with("0xf0 is unknown"));
}

} // namespace
} // namespace uncache::test
