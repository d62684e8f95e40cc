#include "disasm/registers.h"

#include <bit>
#include <utility>

namespace uncache::disasm {
namespace {

using enum Value::Kind;

std::uint64_t truncated(std::uint64_t number, unsigned width) {
  return width == 8 ? number : bits(number, 0, 8 * width);
}

Value case_address_of(const Value& base, Value element, std::uint8_t shift) {
  if (base.kind != constant || element.kind != entry)
    return {};
  element.kind = case_address;
  element.base = base.number;
  element.shift = shift;
  return element;
}

} // namespace

Value Registers::evaluate(const Operation& operation) const {
  using Kind = Operation::Kind;
  const Value from = (*this)[operation.from];
  const bool is_constant = from.kind == constant;
  switch (operation.kind) {
  case Kind::none:
    break;
  case Kind::add:
    if (is_constant)
      return {constant, truncated(from.number + operation.immediate, operation.width)};
    return operation.immediate == 0 && operation.width >= (from.kind == bounded ? 1 : 4) ? from : Value{};
  case Kind::insert: {
    const std::uint64_t kept = from.number & ~(std::uint64_t{0xFFFF} << operation.shift);
    return is_constant ? Value{constant, truncated(kept | operation.immediate, operation.width)} : Value{};
  }
  case Kind::load:
    return is_constant ? Value{loaded, from.number + operation.immediate} : Value{};
  case Kind::load_entry: {
    const Value index = (*this)[operation.index];
    const auto count =
        static_cast<std::uint32_t>(index.kind == bounded && index.number < UINT32_MAX ? index.number + 1 : 0);
    return is_constant ? Value{entry, from.number, 0, count, operation.width, 0, operation.is_signed} : Value{};
  }
  case Kind::add_entry:
    if (from.kind == entry && operation.shift == 0)
      return case_address_of((*this)[operation.index], from, 0);
    return case_address_of(from, (*this)[operation.index], operation.shift);
  case Kind::compare:
    return {comparison, operation.immediate, operation.from};
  case Kind::clamp: {
    const Value flags = (*this)[flags_register];
    return flags.kind == comparison && flags.base == operation.from ? Value{bounded, flags.number} : Value{};
  }
  }
  return {};
}

void Registers::set(Register number, const Value& value) {
  values_[number] = value;
  known_ = (known_ & ~(1U << number)) | (value.kind != unknown ? 1U << number : 0);
}

void Registers::apply(const Instruction& instruction) {
  const Value result = instruction.operation.kind != Operation::Kind::none ? evaluate(instruction.operation) : Value{};
  known_ &= ~instruction.written;
  if (is_known(flags_register) && (instruction.written >> values_[flags_register].base & 1) != 0)
    set(flags_register, {});
  if (instruction.operation.kind != Operation::Kind::none)
    set(instruction.operation.to, result);
}

void Registers::forget_caller_saved() {
  for (Register number = 0; number < zero_register; ++number)
    if (!arm64::is_callee_saved(number))
      known_ &= ~(1U << number);
}

Registers Registers::if_no_higher() const {
  Registers result = *this;
  if (const Value flags = (*this)[flags_register]; flags.kind == comparison)
    result.set(static_cast<Register>(flags.base), {bounded, flags.number});
  return result;
}

bool Registers::merge(const Registers& other) {
  std::uint32_t agreed = known_ & other.known_;
  for (std::uint32_t left = agreed; left != 0; left &= left - 1)
    if (const int number = std::countr_zero(left); values_[number] != other.values_[number])
      agreed &= ~(1U << number);
  return std::exchange(known_, agreed) != agreed;
}

} // namespace uncache::disasm
