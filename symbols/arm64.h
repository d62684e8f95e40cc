#pragma once

#include "macho/format.h"
#include "support/byte_view.h"

#include <cstdint>
#include <optional>

// The few AArch64 instructions that hold addresses, by masks. That is a thousand times faster than a disassembler.
namespace uncache::arm64 {

using Word = std::uint32_t;

constexpr Word nop = 0xD503201F, brk_1 = 0xD4200020, br_x16 = 0xD61F0200, braaz_x16 = 0xD61F0A1F,
               braa_x16_x17 = 0xD71F0A11;
constexpr Word b = 0x14000000, adrp = 0x90000000, adr = 0x10000000, add_x = 0x91000000, ldr_x = 0xF9400000,
               ldr_w = 0xB9400000;
constexpr std::uint64_t page_size = 0x1000;

/// The register fields: Rd or Rt, Rn, and Rm.
constexpr unsigned rd(Word word) { return word & 31; }
constexpr unsigned rn(Word word) { return (word >> 5) & 31; }
constexpr unsigned rm(Word word) { return (word >> 16) & 31; }
constexpr Word with_registers(Word opcode, unsigned to, unsigned from = 0) { return opcode | to | (from << 5); }

constexpr bool is_b(Word word) { return (word & 0xFC000000) == b; }
constexpr bool is_bl(Word word) { return (word & 0xFC000000) == 0x94000000; }
constexpr bool is_b_or_bl(Word word) { return (word & 0x7C000000) == b; }
constexpr Address branch_target(Word word, Address at) { return at + (4 * signed_bits(word, 0, 26)); }

/// Of b.cond, cbz, cbnz, tbz and tbnz.
constexpr std::optional<Address> conditional_target(Word word, Address at) {
  if ((word & 0xFF000000) == 0x54000000 || (word & 0x7E000000) == 0x34000000)
    return at + (4 * signed_bits(word, 5, 19));
  if ((word & 0x7E000000) == 0x36000000)
    return at + (4 * signed_bits(word, 5, 14));
  return std::nullopt;
}

/// Each of these includes the forms that authenticate.
constexpr bool is_br(Word word) { return (word & 0xFEFF0000) == 0xD61F0000; }
constexpr bool is_blr(Word word) { return (word & 0xFEFF0000) == 0xD63F0000; }
constexpr bool is_ret(Word word) {
  return (word & 0xFFFF0000) == 0xD65F0000 || (word & 0xFFC0001F) == 0x5500001F; // the latter is retabsppc
}
/// brk and udf.
constexpr bool is_trap(Word word) { return (word & 0xFFE0001F) == 0xD4200000 || word >> 16 == 0; }
/// Whether the next instruction can only be reached from elsewhere.
constexpr bool ends_flow(Word word) { return is_b(word) || is_ret(word) || is_br(word) || is_trap(word); }

constexpr bool is_adrp(Word word) { return (word & 0x9F000000) == adrp; }
constexpr bool is_adr(Word word) { return (word & 0x9F000000) == adr; }
constexpr std::int64_t adr_immediate(Word word) {
  return (4 * signed_bits(word, 5, 19)) + static_cast<std::int64_t>(bits(word, 29, 2));
}
constexpr Address adr_target(Word word, Address at) { return at + adr_immediate(word); }
constexpr Address adrp_page(Word word, Address at) {
  return align_down(at, page_size) + (page_size * adr_immediate(word));
}

/// A load from an address relative to the instruction.
constexpr bool is_load_literal(Word word) { return (word & 0x3B000000) == 0x18000000; }
constexpr Address literal_target(Word word, Address at) { return at + (4 * signed_bits(word, 5, 19)); }

/// `add` of an unshifted immediate, in either width.
constexpr bool is_add_immediate(Word word) { return (word & 0x7FC00000) == 0x11000000; }
/// A load or store at a base register plus an unsigned offset.
constexpr bool is_access(Word word) { return (word & 0x3B000000) == 0x39000000; }
constexpr bool is_store(Word word) {
  return is_access(word) && (word & ((word & 0x04000000) != 0 ? 0x00400000 : 0x00C00000)) == 0;
}
/// `ldr` of a whole pointer, in a program with pointers of that size.
constexpr Word pointer_load(unsigned pointer_size) { return pointer_size == 8 ? ldr_x : ldr_w; }
constexpr bool is_pointer_load(Word word, unsigned pointer_size) {
  return (word & 0xFFC00000) == pointer_load(pointer_size);
}

/// The instructions that complete an `adrp`.
constexpr bool has_page_offset(Word word) { return is_add_immediate(word) || is_access(word); }
/// The power of two by which such an instruction's offset is scaled.
constexpr unsigned offset_scale(Word word) {
  return !is_access(word) ? 0 : (word & 0x04800000) == 0x04800000 ? 4 : word >> 30;
}
constexpr std::uint64_t page_offset(Word word) { return bits(word, 10, 12) << offset_scale(word); }

/// The instruction pointed at `target`, or `unreachable` if it cannot express that.
constexpr Word unreachable = 0; // udf; GCC would build an optional in memory
constexpr Word with_branch_target(Word word, Address at, Address target) {
  const Word changed = (word & 0xFC000000) | static_cast<Word>(bits(target - at, 2, 26));
  return branch_target(changed, at) == target ? changed : unreachable;
}
constexpr Word with_page(Word word, Address at, Address target) {
  const std::uint64_t pages = (target / page_size) - (at / page_size);
  const Word changed = (word & 0x9F00001F) | static_cast<Word>((bits(pages, 0, 2) << 29) | (bits(pages, 2, 19) << 5));
  return adrp_page(changed, at) == align_down(target, page_size) ? changed : unreachable;
}
constexpr Word with_page_offset(Word word, Address target) {
  const Word changed = (word & 0xFFC003FF) | static_cast<Word>((target % page_size) >> offset_scale(word) << 10);
  return page_offset(changed) == target % page_size ? changed : unreachable;
}

/// A bit for each of x0 to x30 that the instruction may write. What a callee does is not included.
[[nodiscard]] std::uint32_t written_registers(Word word);
/// x19 to x29.
constexpr bool is_callee_saved(unsigned reg) { return reg >= 19 && reg <= 29; }

} // namespace uncache::arm64
