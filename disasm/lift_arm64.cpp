#include "disasm/instruction.h"

#include <bit>

// The fields are those of the "A64 instruction set encoding" chapter of Arm's reference manual.
namespace uncache::disasm {
namespace {

using namespace arm64;
using Kind = Operation::Kind;

constexpr unsigned zero_or_stack = 31;

constexpr std::uint8_t field(Word word, unsigned low, unsigned count) {
  return static_cast<std::uint8_t>(bits(word, low, count));
}
constexpr Register source(unsigned number) {
  return number == zero_or_stack ? zero_register : static_cast<Register>(number);
}
constexpr std::uint8_t width_of(Word word) { return word >> 31 != 0 ? 8 : 4; }

bool sets_flags(Word word) {
  const Word group = word & 0x3F000000;
  return group == 0x31000000 || group == 0x2B000000 || group == 0x3A000000 ||      // adds, subs, adcs, ccmp
         (word & 0x7F800000) == 0x72000000 || (word & 0x7F000000) == 0x6A000000 || // ands
         (word & 0x5F200000) == 0x1E200000;                                        // fcmp and its neighbours
}

/// The immediate of `orr`: a rotated run of ones, repeated.
std::uint64_t bitmask_immediate(Word word) {
  const auto size = static_cast<unsigned>(std::bit_floor((bits(word, 22, 1) << 6) | bits(~word, 10, 6) | 1));
  const unsigned ones = (field(word, 10, 6) & (size - 1)) + 1;
  std::uint64_t pattern = UINT64_MAX >> (64 - ones);
  for (unsigned filled = size; filled < 64; filled *= 2)
    pattern |= pattern << filled;
  return std::rotr(pattern, field(word, 16, 6));
}

Operation move_wide(Word word) {
  const Register to = field(word, 0, 5);
  const auto shift = static_cast<std::uint8_t>(16 * field(word, 21, 2));
  const std::uint64_t value = bits(word, 5, 16) << shift;
  if (bits(word, 29, 2) == 3)
    return {.kind = Kind::insert, .to = to, .from = to, .immediate = value, .width = width_of(word), .shift = shift};
  return {Kind::add, to, zero_register, bits(word, 29, 2) == 0 ? ~value : value, width_of(word)};
}

/// ldrb, ldrh, ldr and their signed forms, with an index register that is scaled to the element.
Operation indexed_load(Word word) {
  const bool is_scaled = word >> 30 == 0 || bits(word, 12, 1) != 0;
  if (bits(word, 22, 2) == 0 || word >> 30 == 3 || !is_scaled)
    return {};
  return {.kind = Kind::load_entry,
          .to = field(word, 0, 5),
          .from = field(word, 5, 5),
          .width = static_cast<std::uint8_t>(1 << (word >> 30)),
          .index = source(rm(word)),
          .is_signed = bits(word, 23, 1) != 0};
}

/// Those that read Rn, which is not the stack pointer.
Operation operation_on_register(Word word, unsigned pointer_size) {
  const Register to = field(word, 0, 5), from = field(word, 5, 5);
  const std::uint64_t immediate = bits(word, 10, 12) << (12 * bits(word, 22, 1));
  if ((word & 0x7F80001F) == 0x7100001F) // cmp
    return {Kind::compare, flags_register, from, immediate};
  if ((word & 0x3F800000) == 0x11000000) // add, sub
    return {Kind::add, to, from, bits(word, 30, 1) != 0 ? -immediate : immediate, width_of(word)};
  if (is_pointer_load(word, pointer_size))
    return {Kind::load, to, from, page_offset(word)};
  if ((word & 0x3F200C00) == 0x38200800)
    return indexed_load(word);
  if ((word & 0xFFE0E000) == 0x8B000000) // add of a register, shifted left by up to 7
    return {.kind = Kind::add_entry, .to = to, .from = from, .index = source(rm(word)), .shift = field(word, 10, 3)};
  if ((word & 0x7FFFFC00) == 0x1A9F9000) // csel to, from, zr, ls
    return {Kind::clamp, to, from};
  if ((word & 0xFFFFFC00) == 0x92407C00) // and with 0xffffffff
    return {Kind::add, to, from, 0, 4};
  return {};
}

Operation operation_of(Word word, Address address, unsigned pointer_size) {
  const Register to = field(word, 0, 5);
  if (is_adr(word))
    return {Kind::add, to, zero_register, adr_target(word, address)};
  if ((word & 0xFF000000) == (pointer_size == 8 ? 0x58000000 : 0x18000000))
    return {Kind::load, to, zero_register, literal_target(word, address)};
  if ((word & 0x1F800000) == 0x12800000)
    return move_wide(word);
  if ((word & 0x7F8003E0) == 0x320003E0) // mov of a bitmask
    return {Kind::add, to, zero_register, bitmask_immediate(word), width_of(word)};
  if ((word & 0x7FE0FFE0) == 0x2A0003E0) // mov of a register
    return {Kind::add, to, source(rm(word)), 0, width_of(word)};
  if ((word & 0xFFFF8000) == 0xDAC10000) // signing a pointer, checking it or stripping it
    return {Kind::add, to, to};
  return rn(word) == zero_or_stack ? Operation{} : operation_on_register(word, pointer_size);
}

void lift_transfer(Word word, Instruction& instruction) {
  using enum Instruction::Flow;
  using enum Instruction::Condition;
  if (is_b_or_bl(word)) {
    instruction.flow = is_b(word) ? jump : call;
    instruction.target = branch_target(word, instruction.address);
  } else if (is_br(word) || is_blr(word)) {
    instruction.flow = is_br(word) ? jump : call;
    instruction.through = source(rn(word));
  } else if (ends_flow(word)) {
    instruction.flow = stop;
  } else if (const auto target = conditional_target(word, instruction.address)) {
    const Word tested = word & 0xFF00000F;
    instruction.flow = branch;
    instruction.target = target;
    instruction.condition = tested == 0x54000008 ? higher : tested == 0x54000009 ? no_higher : other;
  }
}

} // namespace

Instruction lift_arm64(Word word, Address address, unsigned pointer_size) {
  Instruction instruction{.address = address, .size = sizeof word, .is_nop = word == nop};
  instruction.written = written_registers(word) | (sets_flags(word) ? 1U << flags_register : 0);
  lift_transfer(word, instruction);
  if (instruction.flow != Instruction::Flow::next)
    return instruction;
  if (is_adr(word))
    instruction.data = {adr_target(word, address), Access::address};
  else if (is_load_literal(word))
    instruction.data = {literal_target(word, address), Access::load};
  if (const Operation operation = operation_of(word, address, pointer_size);
      operation.to != zero_or_stack || operation.kind == Kind::compare)
    instruction.operation = operation;
  return instruction;
}

} // namespace uncache::disasm
