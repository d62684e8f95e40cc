#pragma once

#include "macho/format.h"

#include <cstdint>
#include <initializer_list>
#include <string>
#include <vector>

namespace uncache::test {

/// A library of code that the samples do not have. Its sections lie at fixed addresses.
struct TinyLibrary {
  static constexpr Address base = 0x10000, text = base + 0x400, log_strings = base + 0x800, dof = base + 0x900,
                           got = base + 0x1000;
  struct Function {
    std::string name; ///< no symbol if empty
    std::string code;
  };

  std::vector<Function> functions;
  std::uint32_t cpu = macho::Cpu::arm64;
  std::string log_string_bytes{};
  std::string dof_bytes{};

  [[nodiscard]] std::string bytes() const;
};

/// The bytes of 32-bit words.
std::string words(std::initializer_list<std::uint32_t> values);

} // namespace uncache::test
