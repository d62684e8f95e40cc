#include "ioreport_re/emulator/format_string.h"

#include <bit>
#include <cmath>
#include <cstdio>

namespace ioreport::emulator {
namespace {

/// Takes the characters at the front of `text` that are among `allowed`.
std::string_view take(std::string_view& text, std::string_view allowed) {
  const std::string_view taken = text.substr(0, text.find_first_not_of(allowed));
  text.remove_prefix(taken.size());
  return taken;
}

/// The host's printf gets only a conversion that `convert` has put together, and a value of the right type for it.
template <typename T>
std::string host_printf(const std::string& conversion, T value) {
  std::string text(std::max(std::snprintf(nullptr, 0, conversion.c_str(), value), 0), '\0');
  std::snprintf(text.data(), text.size() + 1, conversion.c_str(), value);
  return text;
}

std::string describe_object(Guest& guest, Ref ref) {
  if (ref == 0)
    return "(null)";
  if (std::holds_alternative<std::string>(guest.objects[ref]))
    return guest.objects.text(ref);
  return vectors::to_text(guest.objects.to_json(ref));
}

/// Takes one conversion, whose '%' is gone, from the front of `format`.
std::string convert(Guest& guest, std::string_view& format, std::uint64_t argument) {
  constexpr std::size_t most_digits = 4;
  const std::string_view flags = take(format, "-+ #0");
  const std::string_view width = take(format, "0123456789");
  const std::string_view point = take(format, ".");
  const std::string_view precision = take(format, "0123456789");
  const std::string_view length = take(format, "lqjzt");
  if (format.empty() || width.size() > most_digits || point.size() > 1 || precision.size() > most_digits)
    throw Unsupported("it uses a format that the emulator does not know");
  const std::string start = std::format("%{}{}{}{}", flags, width, point, precision);
  const char letter = format.front();
  format.remove_prefix(1);

  if (letter == 'd' || letter == 'i')
    return host_printf(start + "lld", length.empty() ? static_cast<int>(argument) : static_cast<long long>(argument));
  if (std::string_view("uxXo").contains(letter))
    return host_printf<unsigned long long>(start + "ll" + letter,
                                           length.empty() ? static_cast<std::uint32_t>(argument) : argument);
  if (const auto real = std::bit_cast<double>(argument); std::string_view("efgEG").contains(letter))
    return host_printf(start + letter, std::isnan(real) ? std::abs(real) : real); // Apple's NaN has no sign
  if (letter == 'c')
    return host_printf(start + 'c', static_cast<int>(argument));
  if (letter == 'p')
    return vectors::hex_word(argument);
  if (letter == '@')
    return host_printf(start + 's', describe_object(guest, argument).c_str());
  if (letter == 's')
    return host_printf(start + 's', argument == 0 ? "(null)" : guest.machine.read_c_string(argument).c_str());
  throw Unsupported("it uses the conversion %{}, which the emulator does not know", letter);
}

} // namespace

std::string expand_format(Guest& guest, std::string_view format) {
  std::string text;
  Address argument = guest.machine.stack_pointer();
  for (std::size_t percent = 0; (percent = format.find('%')) != std::string_view::npos;) {
    text += format.substr(0, percent);
    format.remove_prefix(percent + 1);
    if (format.starts_with('%')) {
      text += '%';
      format.remove_prefix(1);
      continue;
    }
    const std::string piece = convert(guest, format, guest.machine.load(argument));
    guest.machine.spend_memory(piece.size());
    text += piece;
    argument += 8;
  }
  return text += format;
}

} // namespace ioreport::emulator
