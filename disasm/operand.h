#pragma once

#include "disasm/instruction.h"
#include "symbols/resolver.h"

#include <optional>
#include <string>

namespace uncache::disasm {

/// What lies at an address that an instruction uses.
struct Operand {
  enum class Kind : std::uint8_t {
    c_string,
    cfstring,
    selector,
    objc_class,
    symbol,
    got,     ///< a slot that holds the address of the symbol `text`
    section, ///< nothing but the section is known
  };
  Kind kind = Kind::symbol;
  std::string text;

  [[nodiscard]] bool is_string() const { return kind <= Kind::selector; }
  /// As source code would have it: `"text"`, `@"text"`, `@selector(text)`, `&_symbol`.
  [[nodiscard]] std::string spelling() const;
};

[[nodiscard]] std::optional<Operand> describe(symbols::Resolver& resolver, DataUse use);

} // namespace uncache::disasm
