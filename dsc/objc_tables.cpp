#include "dsc/cache.h"
#include "dsc/tables.h"

#include <algorithm>
#include <string>
#include <unordered_map>

namespace uncache::dsc {
namespace {

const macho::Image* find_libobjc(const Cache& cache) {
  const auto found = std::ranges::find_if(
      cache.entries(), [](const ImageEntry& entry) { return entry.path.ends_with("/libobjc.A.dylib"); });
  return found != cache.entries().end() ? cache.readable_image(found - cache.entries().begin()) : nullptr;
}

} // namespace

// libobjc's __OBJC_RO covers the pools, or in some builders starts only after the selectors.
Range find_objc_pool(const Cache& cache) {
  const macho::Image* libobjc = find_libobjc(cache);
  const macho::Segment* segment = libobjc != nullptr ? libobjc->find_segment("__OBJC_RO") : nullptr;
  const auto base = cache.selector_base();
  if (segment == nullptr)
    return base ? Range{*base, cache.find_bytes(*base).size()} : Range{};
  const Address start = std::min(segment->range.start, base.value_or(UINT64_MAX));
  return {start, segment->range.end() - start};
}

std::optional<Address> find_selector_base(const Cache& cache) {
  if (const std::uint64_t header = cache.header().objcOptsOffset; header != 0) {
    const auto offset = cache.read<std::uint64_t>(cache.base() + header + 0x30, "Objective-C header");
    return offset != 0 ? std::optional(cache.base() + offset) : std::nullopt;
  }
  const macho::Image* libobjc = find_libobjc(cache);
  const macho::Section* section = libobjc != nullptr ? libobjc->find_section("__objc_opt_ro") : nullptr;
  if (section == nullptr)
    return std::nullopt;
  const ByteView table = libobjc->contents(*section).named("__objc_opt_ro");
  const auto offset = table.read<std::uint32_t>(0) >= 16 ? table.read<std::int64_t>(0x28) : 0;
  return offset != 0 ? std::optional(section->range.start + offset) : std::nullopt;
}

AddressMap<Address> find_function_copies(const Cache& cache) {
  AddressMap<Address> copies;
  std::unordered_map<std::string, Address> first;
  for (std::size_t i = 0; i < cache.entries().size(); ++i)
    if (const macho::Image* image =
            cache.entries()[i].path.contains("/libobjcMsgSend") ? cache.readable_image(i) : nullptr)
      image->exports().for_each([&](std::string_view name, const macho::Export& found) {
        if (found.kind == macho::Export::Kind::regular)
          copies.insert(found.address, first.emplace(name, found.address).first->second);
      });
  return copies;
}

} // namespace uncache::dsc
