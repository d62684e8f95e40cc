#pragma once

#include "symbols/code_map.h"

#include <cstdint>
#include <functional>
#include <vector>

// The addresses that an image's code names, found without spelling out any instruction.
namespace uncache::disasm {

struct Reference {
  enum class Kind : std::uint8_t {
    call,      ///< `target` is where it branches to, which may be a stub
    tail_call, ///< the same, for a jump out of the function
    address,   ///< it forms the address `target`, as of a string
    load,      ///< it reads there, as from a GOT slot or a selector reference
    store,
  };
  Address site = 0; ///< the instruction that completes the address: on ARM the `add` or `ldr`, and not the `adrp`
  Address target = 0;
  Kind kind = Kind::call;
};

/// Which references to return. The less it lets through, the faster the scan. An empty function lets all through.
struct ReferenceFilter {
  std::function<bool(Address target)> branch{};
  /// Whether any address in the range is wanted, as data or as the target of a branch that passes no stub.
  std::function<bool(Range range)> data{};
};

/// Those in the image's code, its stubs aside, in the order of their sites. A call through a register or a slot shows
/// as the load that it starts with; trace.h follows that to the call.
[[nodiscard]] std::vector<Reference> find_references(const symbols::CodeMap& code, const ReferenceFilter& filter = {});

} // namespace uncache::disasm
