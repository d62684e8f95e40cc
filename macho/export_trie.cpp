#include "macho/export_trie.h"

namespace uncache::macho {

Export ExportTrie::decode(ByteView value) const {
  constexpr std::uint64_t kind_mask = 3, thread_local_kind = 1, absolute_kind = 2;
  constexpr std::uint64_t weak_definition = 0x04, reexport = 0x08, stub_and_resolver = 0x10;
  ByteCursor cursor(value);
  const std::uint64_t flags = cursor.uleb();
  const std::uint64_t number = cursor.uleb();
  const bool weak = (flags & weak_definition) != 0;
  if ((flags & reexport) != 0)
    return {.kind = Export::Kind::reexport, .weak = weak, .ordinal = number, .imported_name = cursor.c_string()};
  if ((flags & kind_mask) == absolute_kind)
    return {Export::Kind::absolute, weak, number};
  const auto kind = (flags & stub_and_resolver) != 0           ? Export::Kind::resolver
                    : (flags & kind_mask) == thread_local_kind ? Export::Kind::thread_local_variable
                                                               : Export::Kind::regular;
  return {kind, weak, image_ + number};
}

std::optional<Export> ExportTrie::find(std::string_view name) const {
  return trie_.find(name).transform([&](ByteView value) { return decode(value); });
}

void ExportTrie::for_each(const std::function<void(std::string_view, const Export&)>& visit) const {
  trie_.for_each([&](std::string_view name, ByteView value) { visit(name, decode(value)); });
}

} // namespace uncache::macho
