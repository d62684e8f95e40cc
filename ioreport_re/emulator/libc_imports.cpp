// libSystem. None of these touches the host: there are no files, no clock and no environment.

#include "ioreport_re/emulator/format_string.h"

#include <algorithm>

namespace ioreport::emulator {
namespace {

using Size = std::uint64_t;

Address allocate(Guest& guest, Size size) { return guest.machine.allocate(size); }

Address allocate_many(Guest& guest, Size count, Size size) {
  Size total = 0;
  return __builtin_mul_overflow(count, size, &total) ? 0 : allocate(guest, total);
}

Address copy(Guest& guest, Address to, Address from, Size size) {
  guest.machine.write(to, guest.machine.read(from, size));
  return to;
}

Address fill(Guest& guest, Address to, std::span<const std::byte> pattern, Size size) {
  std::vector<std::byte> bytes = guest.machine.read(to, size);
  for (std::size_t index = 0; index < bytes.size(); ++index)
    bytes[index] = pattern[index % pattern.size()];
  guest.machine.write(to, bytes);
  return to;
}

Address set(Guest& guest, Address to, std::uint8_t value, Size size) {
  return fill(guest, to, std::array{std::byte{value}}, size);
}

template <Size PatternSize>
void set_pattern(Guest& guest, Address to, Address pattern, Size size) {
  fill(guest, to, guest.machine.read(pattern, PatternSize), size);
}

int sign_of(std::strong_ordering order) { return std::is_lt(order) ? -1 : std::is_gt(order) ? 1 : 0; }

/// Cuts `text` to fit, and gives its whole length.
Size put_string(Guest& guest, Address buffer, Size size, const std::string& text) {
  if (size != 0)
    guest.machine.write_c_string(buffer, text.substr(0, size - 1));
  return text.size();
}

Size string_copy(Guest& guest, Address to, Address from, Size size) {
  return put_string(guest, to, size, guest.machine.read_c_string(from));
}

Size string_append(Guest& guest, Address to, Address from, Size size) {
  return put_string(guest, to, size, guest.machine.read_c_string(to) + guest.machine.read_c_string(from));
}

Size print(Guest& guest, Address buffer, Size size, Address format) {
  return put_string(guest, buffer, size, expand_format(guest, guest.machine.read_c_string(format)));
}

/// Callers test the predicate inline, and take all ones for "done".
void once(Guest& guest, Address predicate, const std::function<void()>& action) {
  if (guest.machine.load(predicate) == UINT64_MAX)
    return;
  action();
  guest.machine.store(predicate, UINT64_MAX);
}

} // namespace

Imports libc_imports() {
  Imports imports{
      {"malloc", allocate},
      {"malloc_type_malloc", allocate},
      {"calloc", allocate_many},
      {"malloc_type_calloc", allocate_many},
      {"memcpy", copy},
      {"memmove", copy},
      {"memset", set},
      {"bzero", [](Guest& guest, Address to, Size size) { set(guest, to, 0, size); }},
      {"memset_pattern8", set_pattern<8>},
      {"memset_pattern16", set_pattern<16>},
      {"memcmp", [](Guest& guest, Address one, Address other,
                    Size size) { return sign_of(guest.machine.read(one, size) <=> guest.machine.read(other, size)); }},
      {"strlen", [](Guest& guest, Address text) { return guest.machine.read_c_string(text).size(); }},
      {"strcmp",
       [](Guest& guest, Address one, Address other) {
         return sign_of(guest.machine.read_c_string(one) <=> guest.machine.read_c_string(other));
       }},
      {"strlcpy", string_copy},
      {"__strlcpy_chk", string_copy},
      {"strlcat", string_append},
      {"__strlcat_chk", string_append},
      {"snprintf", print},
      {"dispatch_once", [](Guest& guest, Address predicate,
                           Address block) { once(guest, predicate, [&] { guest.call_block(block); }); }},
      {"dispatch_once_f",
       [](Guest& guest, Address predicate, Address context, Address function) {
         once(guest, predicate, [&] { guest.machine.call(function, {context}); });
       }},
  };
  // Nothing is logged or traced, there is one thread, and memory is taken back after each call. __maskrune is asked
  // only about characters beyond ASCII.
  for (const char* name : {"free",
                           "_Block_object_dispose",
                           "__maskrune",
                           "getenv",
                           "getpid",
                           "mach_error_string",
                           "os_log_create",
                           "os_log_type_enabled",
                           "_os_log_impl",
                           "_os_log_debug_impl",
                           "_os_log_error_impl",
                           "_os_log_fault_impl",
                           "kdebug_is_enabled",
                           "kdebug_trace",
                           "os_unfair_lock_lock",
                           "os_unfair_lock_unlock",
                           "pthread_mutex_init",
                           "pthread_mutex_destroy",
                           "pthread_mutex_lock",
                           "pthread_mutex_unlock"})
    imports.emplace(name, [](Guest&) {});
  for (const char* name : {"abort", "__assert_rtn", "__stack_chk_fail"})
    imports.emplace(name, [](Guest&) { throw Crash("it aborts"); });
  return imports;
}

} // namespace ioreport::emulator
