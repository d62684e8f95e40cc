#pragma once

#include "disasm/instruction.h"

#include <array>
#include <cstdint>

namespace uncache::disasm {

/// What is known of one register.
struct Value {
  enum class Kind : std::uint8_t {
    unknown,
    constant,     ///< it is `number`
    loaded,       ///< it is the pointer stored at `number`
    bounded,      ///< it is at most `number`
    entry,        ///< it is an element of the table at `number`
    case_address, ///< it is `base` plus such an element, shifted left
    comparison,   ///< of the flags: they compare the register `base` with `number`
  };
  Kind kind = Kind::unknown;
  std::uint64_t number = 0;
  std::uint64_t base = 0;
  std::uint32_t count = 0; ///< of a table's elements; 0 if unknown
  std::uint8_t width = 0;  ///< of one element
  std::uint8_t shift = 0;
  bool is_signed = false;

  friend bool operator==(const Value&, const Value&) = default;
};

/// What is known of all registers at one point of a function.
class Registers {
public:
  [[nodiscard]] Value operator[](Register number) const {
    return number == zero_register ? Value{Value::Kind::constant} : is_known(number) ? values_[number] : Value{};
  }

  void apply(const Instruction& instruction);
  void forget_caller_saved();
  void forget_all() { known_ = 0; }
  /// On the side of a branch where the last comparison found its register to be no higher.
  [[nodiscard]] Registers if_no_higher() const;
  /// Keeps what `other` agrees with, and returns whether that lost anything.
  bool merge(const Registers& other);

private:
  [[nodiscard]] bool is_known(unsigned number) const { return (known_ >> number & 1) != 0; }
  [[nodiscard]] Value evaluate(const Operation& operation) const;
  void set(Register number, const Value& value);

  std::uint32_t known_ = 0;
  std::array<Value, zero_register> values_;
};

} // namespace uncache::disasm
