#include "ioreport_re/emulator/imports.h"

namespace ioreport::emulator {
namespace {

/// isprint() is inlined into a look-up in this table, so with an empty one every ID would silently lose its name.
Address make_rune_locale(Machine& machine) {
  constexpr std::uint64_t types_offset = 0x3C;
  constexpr std::uint32_t printable = 0x40000;
  const Address locale = machine.allocate(types_offset + (3 * 256 * 4));
  for (unsigned letter = ' '; letter <= '~'; ++letter)
    machine.store(locale + types_offset + (letter * 4), printable);
  return locale;
}

} // namespace

std::map<std::string, Address> make_variables(Machine& machine) {
  const auto holding = [&](std::uint64_t value) {
    const Address address = machine.allocate(64); // room for a structure of callbacks
    machine.store(address, value);
    return address;
  };
  std::map<std::string, Address> variables{
      {"_DefaultRuneLocale", make_rune_locale(machine)},
      {"__stack_chk_guard", holding(0x5A17'C0DE'5A17'C000)},
      {"mach_task_self_", holding(0x203)},
      {"kCFBooleanTrue", holding(Objects::true_ref)},
      {"kCFBooleanFalse", holding(Objects::false_ref)},
      {"kCFErrorDomainMach", holding(make_constant_string(machine, "NSMachErrorDomain"))},
      {"kCFErrorLocalizedFailureReasonKey", holding(make_constant_string(machine, failure_reason_key))},
  };
  for (const char* name : {"kCFAllocatorDefault", "kCFAllocatorNull", "kCFAllocatorMalloc", "kCFTypeArrayCallBacks",
                           "kCFTypeDictionaryKeyCallBacks", "kCFTypeDictionaryValueCallBacks", "kIOMainPortDefault",
                           "kIOMasterPortDefault"})
    variables[name] = holding(0);
  return variables;
}

} // namespace ioreport::emulator
