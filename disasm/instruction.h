#pragma once

#include "macho/format.h"
#include "symbols/arm64.h"

#include <cstdint>
#include <optional>

// What an instruction does, in terms that fit both architectures.
namespace uncache::disasm {

/// Numbered as on ARM. Those of x86_64 get the numbers of their roles: arguments from 0, callee-saved ones from 19.
using Register = std::uint8_t;
constexpr Register flags_register = 31, zero_register = 32;

/// How one register gets a value that is worth following.
struct Operation {
  enum class Kind : std::uint8_t {
    none,
    add,        ///< to = from + immediate
    insert,     ///< movk: 16 bits of `to`, from bit `shift`, become the immediate
    load,       ///< to = the pointer at from + immediate
    load_entry, ///< to = element `index` of the table at `from`
    add_entry,  ///< to = from + (index << shift)
    compare,    ///< the flags tell how `from` compares with the immediate
    clamp,      ///< to = from if it compared as no higher, and else 0
  };
  Kind kind = Kind::none;
  Register to = 0;
  Register from = zero_register;
  std::uint64_t immediate = 0;
  std::uint8_t width = 8; ///< in bytes, of the result or of a table's element
  Register index = zero_register;
  std::uint8_t shift = 0;
  bool is_signed = false;
};

enum class Access : std::uint8_t { address, load, store };

/// A fixed address that an instruction forms, reads or writes.
struct DataUse {
  Address address = 0;
  Access access = Access::address;
};

struct Instruction {
  enum class Flow : std::uint8_t { next, call, jump, branch, stop, data };
  enum class Condition : std::uint8_t { other, higher, no_higher };

  Address address = 0;
  std::uint8_t size = 0;
  Flow flow = Flow::next;
  Condition condition = Condition::other; ///< of a branch
  bool is_nop = false;
  std::optional<Register> through{}; ///< of an indirect call or jump
  std::uint32_t written = 0;         ///< a bit for each register that it may change
  std::optional<Address> target{};   ///< of a direct call, jump or branch
  std::optional<DataUse> data{};
  Operation operation{};

  [[nodiscard]] bool transfers() const { return flow == Flow::call || flow == Flow::jump || flow == Flow::branch; }
  [[nodiscard]] bool falls_through() const { return flow == Flow::next || flow == Flow::call || flow == Flow::branch; }
};

/// An instruction that completes an `adrp` comes without its `data`: that takes the page tracker.
[[nodiscard]] Instruction lift_arm64(arm64::Word word, Address address, unsigned pointer_size);

/// What such an instruction does with the address that it completes.
constexpr Access access_of(arm64::Word word) {
  return arm64::is_store(word) ? Access::store : arm64::is_access(word) ? Access::load : Access::address;
}

} // namespace uncache::disasm
