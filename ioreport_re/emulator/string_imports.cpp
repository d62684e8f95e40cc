// CFString. All text is kept as UTF-8.

#include "ioreport_re/emulator/format_string.h"

#include <algorithm>

namespace ioreport::emulator {
namespace {

using Unused = std::uint64_t;

bool can_encode(const std::string& text, std::uint32_t encoding) {
  constexpr std::uint32_t utf8 = 0x0800'0100;
  return encoding == utf8 || std::ranges::all_of(text, [](unsigned char byte) { return byte < 0x80; });
}

std::uint64_t utf16_length(Guest& guest, Ref string) {
  std::uint64_t units = 0;
  for (const unsigned char byte : guest.objects.text(string))
    units += (byte & 0xC0) == 0x80 ? 0 : byte >= 0xF0 ? 2 : 1;
  return units;
}

bool copy_out(Guest& guest, Ref string, Address buffer, std::int64_t size, std::uint32_t encoding) {
  const std::string& text = guest.objects.text(string);
  if (!can_encode(text, encoding) || std::ssize(text) >= size)
    return false;
  guest.machine.write_c_string(buffer, text);
  return true;
}

/// As in CoreFoundation, only a string that is stored as ASCII has such a pointer.
Address direct_pointer(Guest& guest, Ref string) {
  const std::string& text = guest.objects.text(string);
  if (!can_encode(text, 0))
    return 0;
  const Address address = guest.machine.allocate(text.size() + 1);
  guest.machine.write_c_string(address, text);
  return address;
}

void append(Guest& guest, Ref string, const std::string& more) {
  guest.machine.spend_memory(more.size());
  guest.objects.as<std::string>(string) += more;
}

std::int64_t compare(Guest& guest, Ref one, Ref other, std::uint64_t options) {
  if (options != 0)
    throw Unsupported("it compares strings with options {:#x}", options);
  return std::clamp(guest.objects.text(one).compare(guest.objects.text(other)), -1, 1);
}

} // namespace

Imports string_imports() {
  return {
      {"CFStringCreateMutable", [](Guest& guest) { return guest.objects.add(std::string()); }},
      {"CFStringCreateWithCString",
       [](Guest& guest, Unused, Address text) { return guest.objects.add(guest.machine.read_c_string(text)); }},
      {"CFStringCreateWithFormat",
       [](Guest& guest, Unused, Unused, Ref format) {
         return guest.objects.add(expand_format(guest, guest.objects.text(format)));
       }},
      {"CFStringAppend", [](Guest& guest, Ref string, Ref more) { append(guest, string, guest.objects.text(more)); }},
      {"CFStringAppendFormat",
       [](Guest& guest, Ref string, Unused, Ref format) {
         append(guest, string, expand_format(guest, guest.objects.text(format)));
       }},
      {"CFStringGetLength", utf16_length},
      {"CFStringGetMaximumSizeForEncoding", [](Guest&, std::uint64_t length) { return length * 3; }},
      {"CFStringGetCString", copy_out},
      {"CFStringGetCStringPtr", direct_pointer},
      {"CFStringCompare", compare},
      {"CFStringHasPrefix",
       [](Guest& guest, Ref string, Ref prefix) {
         return guest.objects.text(string).starts_with(guest.objects.text(prefix));
       }},
  };
}

} // namespace ioreport::emulator
