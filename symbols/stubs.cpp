#include "symbols/stubs.h"

#include "symbols/arm64.h"

#include <array>
#include <cstring>

namespace uncache::symbols {
namespace {

using namespace arm64;
using enum Stub::Kind;

std::optional<Stub> decode_arm64(const std::array<Word, 4>& words, Address at, unsigned pointer_size) {
  const auto [first, second, third, fourth] = words;
  if (is_b(first))
    return Stub{direct, branch_target(first, at)};

  if (is_adrp(first) && rn(second) == rd(first) && rd(second) == rd(first)) {
    const Address address = adrp_page(first, at) + page_offset(second);
    const bool adds = is_add_immediate(second), loads = is_pointer_load(second, pointer_size);
    if (rd(first) == 17 && adds && third == with_registers(ldr_x, 16, 17) && fourth == braa_x16_x17)
      return Stub{through_slot, address};
    if (rd(first) == 16 && (adds || loads) && (third == br_x16 || (loads && third == braaz_x16)))
      return Stub{adds ? direct : through_slot, address};
    if (rd(first) == 1 && (adds || loads))
      return Stub{adds ? selector : selector_reference, address};
  }

  // From OS 27, for targets beyond adrp's 4 GiB: adr x16; movz x17, n; add or sub x16, x16, x17, lsl #21; br x16.
  constexpr Word movz_x17 = 0xD2800011, add_shifted = 0x8B115610, sub_shifted = 0xCB115610;
  if (is_adr(first) && rd(first) == 16 && (second & 0xFFE0001F) == movz_x17 && fourth == br_x16 &&
      (third == add_shifted || third == sub_shifted)) {
    const std::uint64_t distance = bits(second, 5, 16) << 21;
    return Stub{direct, adr_target(first, at) + (third == add_shifted ? distance : -distance)};
  }

  // Outside a cache, the linker makes a stub near its slot into nop; ldr x16, slot; br x16.
  if (first == nop && (second & 0xFF00001F) == 0x58000010 && third == br_x16)
    return Stub{through_slot, literal_target(second, at + 4)};
  return std::nullopt;
}

} // namespace

std::optional<Stub> decode_stub(const macho::AddressSpace& space, Address address) {
  const ByteView bytes = space.find_bytes(address);
  if (space.cpu().is_x86_64()) {
    constexpr std::uint16_t jmp_rip = 0x25FF;
    if (bytes.size() >= 6 && bytes.read<std::uint16_t>(0) == jmp_rip)
      return Stub{through_slot, address + 6 + bytes.read<std::int32_t>(2)};
    return std::nullopt;
  }
  if (!space.cpu().is_arm64() || bytes.empty())
    return std::nullopt;
  std::array<Word, 4> words{};
  if (bytes.size() >= sizeof words)
    words = bytes.read<decltype(words)>(0);
  else
    std::memcpy(words.data(), bytes.bytes().data(), bytes.size());
  return decode_arm64(words, address, space.cpu().pointer_size());
}

} // namespace uncache::symbols
