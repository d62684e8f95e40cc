#pragma once

#include "ioreport_re/emulator/objects.h"
#include "ioreport_re/vectors/scripted_iokit.h"

#include <functional>
#include <map>
#include <string>
#include <utility>

// The functions and variables that the library imports, by their C names.
namespace ioreport::emulator {

/// All that the imports can reach during one call.
struct Guest {
  Guest(Machine& machine, const Json& env) : machine(machine), objects(machine), iokit(env) {}

  /// CFRelease.
  void release(Ref ref);
  /// Calls a block, whose function is its third word and takes the block itself first.
  std::uint64_t call_block(Address block) { return machine.call(machine.load(block + 16), {block}); }

  Machine& machine;
  Objects objects;
  vectors::ScriptedIoKit iokit;
  std::vector<Address> classes{};          ///< from _CFRuntimeRegisterClass
  std::span<const std::byte> hub_buffer{}; ///< as the scripted hub fills it
  Address hub_mapping = 0;                 ///< the library's view of that
};

/// A function that the emulator serves. It is made from a lambda that takes the guest and then the C arguments.
class Import {
public:
  template <typename Lambda>
  Import(Lambda lambda) : call_(unpack(+lambda)) {}

  std::uint64_t operator()(Guest& guest) const { return call_(guest); }

private:
  template <typename Result, typename... Arguments>
  static std::function<std::uint64_t(Guest&)> unpack(Result (*function)(Guest&, Arguments...)) {
    return [function](Guest& guest) {
      return [&]<unsigned... Index>(std::integer_sequence<unsigned, Index...>) -> std::uint64_t {
        if constexpr (std::is_void_v<Result>) {
          function(guest, static_cast<Arguments>(guest.machine.argument(Index))...);
          return 0;
        } else {
          return static_cast<std::uint64_t>(function(guest, static_cast<Arguments>(guest.machine.argument(Index))...));
        }
      }(std::make_integer_sequence<unsigned, sizeof...(Arguments)>());
    };
  }

  std::function<std::uint64_t(Guest&)> call_;
};

using Imports = std::map<std::string, Import, std::less<>>;

[[nodiscard]] Imports core_foundation_imports();
[[nodiscard]] Imports string_imports();
[[nodiscard]] Imports iokit_imports();
[[nodiscard]] Imports libc_imports();

/// Allocates the variables, and gives their addresses.
[[nodiscard]] std::map<std::string, Address> make_variables(Machine& machine);

inline constexpr const char* failure_reason_key = "NSLocalizedFailureReason";

} // namespace ioreport::emulator
