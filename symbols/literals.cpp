#include "symbols/literals.h"

#include <algorithm>

namespace uncache::symbols {
namespace {

/// iconv would load a converter module for this, which takes longer than a whole command may.
std::string utf8_from_utf16(ByteView units) {
  std::string text;
  for (ByteCursor cursor(units); !cursor.at_end();) {
    char32_t code = cursor.read<char16_t>();
    if (code >> 10 == 0x36 && !cursor.at_end() && units.read<char16_t>(cursor.offset()) >> 10 == 0x37)
      code = 0x10000 + ((code & 0x3FF) << 10) + (cursor.read<char16_t>() & 0x3FF);
    else if (code >> 11 == 0x1B)
      code = 0xFFFD; // half a pair
    const int more = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
    text += static_cast<char>((more == 0 ? 0 : 0xFF80 >> more) | (code >> (6 * more)));
    for (int i = more - 1; i >= 0; --i)
      text += static_cast<char>(0x80 | ((code >> (6 * i)) & 0x3F));
  }
  return text;
}

} // namespace

std::optional<std::string> read_cfstring(const macho::AddressSpace& space, Address address) {
  constexpr std::uint32_t is_unicode = 0x10;
  const std::uint64_t width = space.cpu().pointer_size();
  const ByteView record = space.find_bytes(address);
  const auto characters =
      record.size() >= cfstring_size(space.cpu()) ? space.pointer_at(address + (2 * width)) : std::nullopt;
  if (!characters || characters->is_bind())
    return std::nullopt;
  const bool wide = (record.read<std::uint32_t>(width) & is_unicode) != 0;
  const std::uint64_t size = std::uint64_t{record.read<std::uint32_t>(3 * width)} * (wide ? 2 : 1);
  const ByteView stored = space.find_bytes(characters->target);
  if (stored.size() <= size || stored.read<char>(size) != '\0')
    return std::nullopt;
  return wide ? utf8_from_utf16(stored.slice(0, size)) : std::string(stored.slice(0, size).text());
}

bool holds_c_strings(const macho::Section& section) {
  return section.type() == macho::s_cstring_literals || section.name == "__oslogstring" ||
         section.name == "__swift5_reflstr";
}

std::optional<std::string_view> read_pooled_string(const macho::AddressSpace& space, Address address) {
  if (!space.objc_pool().contains(address))
    return std::nullopt;
  // The same range holds hash tables and lists, which are not text.
  const auto text = space.find_c_string(address);
  const auto is_control = [](char c) { return static_cast<unsigned char>(c) < ' '; };
  return text && std::ranges::none_of(*text, is_control) ? text : std::nullopt;
}

std::optional<std::string_view> read_c_string(const macho::AddressSpace& space, Address address) {
  if (const macho::Image* owner = space.objc_pool().contains(address) ? nullptr : space.image_at(address)) {
    const macho::Section* section = owner->section_at(address);
    return section != nullptr && holds_c_strings(*section)
               ? owner->contents(*section).find_c_string(address - section->range.start)
               : std::nullopt;
  }
  return read_pooled_string(space, address);
}

} // namespace uncache::symbols
