#include "macho/address_space.h"

#include "support/error.h"

#include <algorithm>

namespace uncache::macho {

void AddressSpace::set_mappings(std::vector<Mapping> mappings) {
  std::erase_if(mappings, [](const Mapping& mapping) { return mapping.range.size == 0; });
  std::ranges::sort(mappings, {}, [](const Mapping& mapping) { return mapping.range.start; });
  for (std::size_t i = 0; i < mappings.size(); ++i) {
    const Range range = mappings[i].range;
    if (range.end() < range.start || (i > 0 && mappings[i - 1].range.overlaps(range)))
      throw Error("the {:#x} bytes mapped at {:#x} overlap another mapping", range.size, range.start);
  }
  mappings_ = std::move(mappings);
}

const AddressSpace::Mapping* AddressSpace::mapping_at(Address address) const {
  const Mapping* mapping = find_by_range(mappings_, address);
  if (mapping != nullptr && !mapping->fault.empty())
    throw UnreadableFile("{}", mapping->fault);
  return mapping;
}

ByteView AddressSpace::find_bytes(Address address) const {
  const Mapping* mapping = mapping_at(address);
  return mapping != nullptr ? mapping->bytes.from(address - mapping->range.start) : ByteView();
}

ByteView AddressSpace::bytes(Range range, const char* what) const {
  const ByteView found = range.size == 0 ? ByteView() : find_bytes(range.start);
  if (found.size() < range.size)
    throw Error("{}: the {} bytes at {:#x} are not mapped", what, range.size, range.start);
  return found.slice(0, range.size).named(what);
}

bool AddressSpace::is_null(Address slot) const {
  return find_bytes(slot).text().starts_with(std::string_view("\0\0\0\0\0\0\0\0", cpu_.pointer_size()));
}

std::uint32_t AddressSpace::protection_at(Address address) const {
  const Mapping* mapping = mapping_at(address);
  return mapping != nullptr ? mapping->protection : 0;
}

} // namespace uncache::macho
