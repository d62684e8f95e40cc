#include "symbols/arm64.h"

// The groups and fields are those of the "A64 instruction set encoding" chapter of Arm's reference manual.
namespace uncache::arm64 {
namespace {

constexpr bool has(Word word, unsigned bit) { return bits(word, bit, 1) != 0; }
constexpr std::uint32_t only(std::uint64_t reg, bool condition = true) { return condition ? 1U << (reg & 31) : 0; }

std::uint32_t written_by_exclusive(Word word) {
  const bool ordered = has(word, 23), loads = has(word, 22), second = has(word, 21);
  if (second && (ordered || !has(word, 31))) // cas, casp
    return only(rm(word)) | only(rm(word) + 1, !ordered);
  if (loads)
    return only(rd(word)) | only(bits(word, 10, 5), second);
  return only(rm(word), !ordered);
}

std::uint32_t written_by_single_access(Word word) {
  const bool is_vector = has(word, 26);
  const bool is_prefetch = word >> 30 == 3 && bits(word, 22, 2) == 2;
  const std::uint32_t loaded = only(rd(word), !is_vector && bits(word, 22, 2) != 0 && !is_prefetch);
  if (has(word, 24))
    return loaded;
  if (!has(word, 21))
    return loaded | only(rn(word), has(word, 10)); // with write-back
  if (bits(word, 10, 2) == 2)
    return loaded;
  return only(rd(word)) | only(rn(word), bits(word, 10, 2) == 3); // atomics, ldraa
}

std::uint32_t written_by_memory(Word word) {
  const bool is_vector = has(word, 26);
  switch (bits(word, 28, 2)) {
  case 0:
    return is_vector ? only(rn(word), has(word, 23)) : written_by_exclusive(word);
  case 1:
    if (is_load_literal(word))
      return only(rd(word), !is_vector && word >> 30 != 3);
    if (!has(word, 21) && bits(word, 10, 2) == 0) // ldapur, stlur
      return only(rd(word), bits(word, 22, 2) != 0);
    return only(rd(word)) | only(rn(word)) | only(rm(word), !has(word, 21)); // tags, memory copy
  case 2:
    return (has(word, 22) && !is_vector ? only(rd(word)) | only(bits(word, 10, 5)) : 0) | only(rn(word), has(word, 23));
  default:
    return written_by_single_access(word);
  }
}

std::uint32_t written_by_control(Word word) {
  if (is_bl(word) || is_blr(word))
    return only(30);
  if ((word & 0xFFE00000) == 0xD5200000) // mrs, sysl
    return only(rd(word));
  if ((word & 0xFFE0001F) == 0xD4000001) // svc
    return only(0) | only(1);
  if ((word & 0xFFFFFF1F) == 0xD503211F) // pacia1716 and its kin
    return only(17);
  return only(30, (word & 0xFFFFFF1F) == 0xD503231F || word == 0xD50320FF); // paciasp and its kin, xpaclri
}

std::uint32_t written_by_floating_point(Word word) {
  const bool converts = (word & 0x5F20FC00) == 0x1E200000 || (word & 0x5F200000) == 0x1E000000;
  const std::uint64_t opcode = bits(word, 16, 3);
  const bool moves_lane = (word & 0xBFE0EC00) == 0x0E002C00;
  return only(rd(word), moves_lane || (converts && opcode != 2 && opcode != 3 && opcode != 7));
}

std::uint32_t written_with_zero_register(Word word) {
  if ((word & 0x0A000000) == 0x08000000)
    return written_by_memory(word);
  if ((word & 0x1C000000) == 0x14000000)
    return written_by_control(word);
  if ((word & 0x0E000000) == 0x0E000000)
    return written_by_floating_point(word);
  const bool sets_only_flags = (word & 0x1FE00000) == 0x1A400000; // ccmp, ccmn
  return only(rd(word), !sets_only_flags);
}

} // namespace

std::uint32_t written_registers(Word word) { return written_with_zero_register(word) & ~only(31); }

} // namespace uncache::arm64
