#pragma once

#include "disasm/code_reader.h"

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

// Follows constants and loaded pointers through one function's registers, along all of its paths.
namespace uncache::disasm {

struct Call {
  static constexpr Register argument_count = 8; ///< x86_64 passes only six in registers

  Address site = 0;
  bool is_tail = false;
  std::optional<Address> target{}; ///< where it branches to, which may be a stub
  std::optional<Address> slot{};   ///< or the GOT slot that this was loaded from
  /// Those that have the same value on every path to the call.
  std::array<std::optional<std::uint64_t>, argument_count> arguments{};
  /// The callee is a straight run that calls nothing, so `arguments` are rather the registers that it returns with.
  bool returns_at_once = false;
};

struct JumpTable {
  Address site = 0; ///< of the jump
  Range entries;
  std::vector<Address> targets;
};

/// A number that was built in several steps.
struct Constant {
  Address site = 0; ///< of the last step
  std::uint64_t value = 0;
};

/// Each list is in the order of its sites.
struct Trace {
  std::vector<Call> calls; ///< with the tail calls, but without the indirect jumps that lead nobody knows where
  std::vector<JumpTable> tables;
  std::vector<Constant> constants;
};

[[nodiscard]] Trace trace(const symbols::CodeMap& code, const Body& body);

/// Whether code may take what is stored at `slot` for fixed: it is in a GOT, the image's own or a shared one.
[[nodiscard]] bool is_got_slot(const macho::Image& image, Address slot);

} // namespace uncache::disasm
