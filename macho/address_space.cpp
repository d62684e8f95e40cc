#include "macho/address_space.h"

#include "support/error.h"

#include <utility>

namespace uncache::macho {

void AddressSpace::set_mappings(std::vector<Mapping> mappings) {
  std::erase_if(mappings, [](const Mapping& mapping) { return mapping.range.size == 0; });
  mappings_ = RangeIndex(std::move(mappings));
  for (Range before; const Mapping& mapping : mappings_.all()) {
    const Range range = mapping.range;
    if (range.end() < range.start || std::exchange(before, range).overlaps(range))
      throw Error("the {:#x} bytes mapped at {:#x} overlap another mapping", range.size, range.start);
  }
}

void AddressSpace::fail(const Mapping& mapping) { throw UnreadableFile("{}", mapping.fault); }

ByteView AddressSpace::bytes(Range range, const char* what) const {
  const ByteView found = range.size == 0 ? ByteView() : find_bytes(range.start);
  if (found.size() < range.size)
    throw Error("{}: the {} bytes at {:#x} are not mapped", what, range.size, range.start);
  return found.slice(0, range.size).named(what);
}

bool AddressSpace::is_null(Address slot) const {
  return find_bytes(slot).text().starts_with(std::string_view("\0\0\0\0\0\0\0\0", cpu_.pointer_size()));
}

} // namespace uncache::macho
