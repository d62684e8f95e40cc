#include "symbols/query/place.h"

#include "symbols/literals.h"
#include "symbols/stubs.h"

#include <algorithm>
#include <array>
#include <utility>

namespace uncache::symbols {
namespace {

using Role = macho::Section::Role;

Address start_of_entry(const macho::Section& section, Address address, std::uint64_t entry_size) {
  return entry_size == 0 ? address : address - ((address - section.range.start) % entry_size);
}

/// What lies in no image is named through the image that it leads to.
const macho::Image* naming_image(const macho::AddressSpace& space, Address address) {
  if (const macho::Image* owner = space.image_at(address))
    return owner;
  const bool is_code = (space.protection_at(address) & macho::vm_prot_execute) != 0;
  const Destination destination =
      is_code ? follow(space, address) : read_slot(space, align_down(address, space.cpu().pointer_size()));
  return destination.address ? space.image_at(*destination.address) : nullptr;
}

void stand_for(Place& place, Place::Kind kind, Address start, Name target) {
  place.kind = kind;
  place.start = start;
  place.symbol = target.symbol;
  place.target = std::move(target);
}

/// `address` may lie anywhere in one of the NUL-terminated strings that fill `range`.
void describe_string(Place& place, const macho::AddressSpace& space, Range range, Address address) {
  const std::string_view before = space.bytes({range.start, address - range.start}, "strings").text();
  const Address start = range.start + (before.rfind('\0') + 1);
  if (const auto text = read_c_string(space, start)) {
    place.kind = Place::Kind::string;
    place.start = start;
    place.text = *text;
  }
}

std::optional<std::string> text_at(const macho::AddressSpace& space, Address address) {
  const macho::Image* owner = space.image_at(address);
  const macho::Section* section = owner != nullptr ? owner->section_at(address) : nullptr;
  if (section != nullptr && section->name == "__cfstring")
    return read_cfstring(space, address);
  return read_c_string(space, address).transform([](std::string_view text) { return std::string(text); });
}

void describe_pointer(Place& place, Resolver& resolver, Address slot) {
  const macho::AddressSpace& space = resolver.image().space();
  if (const auto pointer = space.pointer_at(slot)) {
    place.target = resolver.name_slot(slot);
    place.text = pointer->is_bind() ? std::nullopt : text_at(space, pointer->target);
  }
}

void describe_symbol(Place& place, const NameTable& names, Address address) {
  if (const auto named = names.enclosing(address)) {
    place.symbol = named->name;
    place.start = named->address;
  } else if (const auto function = names.code().function_at(address)) {
    place.start = function->start;
  }
}

Place place_in_image(Resolver& resolver, Address address) {
  const macho::Image& image = resolver.image();
  Place place{.address = address, .image = &image, .section = image.section_at(address)};
  if (place.section == nullptr) {
    place.symbol = resolver.names().name_at(address); // the header's, or a label at the end of a section
    place.start = place.symbol ? std::optional(address) : std::nullopt;
    return place;
  }
  const macho::Section& section = *place.section;
  if (section.is_stubs()) {
    const Address stub = start_of_entry(section, address, section.stub_size);
    stand_for(place, Place::Kind::stub, stub, resolver.name_call(stub));
  } else if (section.role == Role::got) {
    const Address slot = start_of_entry(section, address, image.cpu.pointer_size());
    stand_for(place, Place::Kind::got, slot, resolver.name_slot(slot));
  } else if (section.name == "__cfstring") {
    place.kind = Place::Kind::cfstring;
    place.start = start_of_entry(section, address, cfstring_size(image.cpu));
    place.text = read_cfstring(image.space(), *place.start);
    place.symbol = resolver.names().name_at(*place.start);
  } else if (holds_c_strings(section)) {
    describe_string(place, image.space(), section.range, address);
    place.symbol = resolver.names().name_at(place.start.value_or(address));
  } else {
    place.kind = section.role == Role::code ? Place::Kind::code : Place::Kind::data;
    describe_symbol(place, resolver.names(), address);
    if (place.kind == Place::Kind::data)
      describe_pointer(place, resolver, address);
  }
  return place;
}

/// No header says where the shared GOTs are. The other pointers outside images are in libobjc's __OBJC_RW.
void describe_shared_slot(Place& place, Resolver& resolver, Address slot) {
  const macho::Image* runtime = resolver.image().space().find_image("/usr/lib/libobjc.A.dylib");
  const macho::Segment* tables = runtime != nullptr ? runtime->find_segment("__OBJC_RW") : nullptr;
  Name target = resolver.name_slot(slot);
  if (target.symbol && (tables == nullptr || !tables->range.contains(slot)))
    stand_for(place, Place::Kind::got, slot, std::move(target));
  else
    place.target = std::move(target);
}

/// `resolver` is that of the image which the address leads to, if it leads to any.
Place place_outside_images(const macho::AddressSpace& space, Resolver* resolver, Address address) {
  Place place{address};
  const std::uint32_t protection = space.protection_at(address);
  const Address slot = align_down(address, space.cpu().pointer_size());
  if (protection == 0)
    place.is_mapped = false;
  else if (space.objc_pool().contains(address))
    describe_string(place, space, space.objc_pool(), address);
  else if ((protection & macho::vm_prot_execute) != 0 && decode_stub(space, address))
    stand_for(place, Place::Kind::stub, address, resolver != nullptr ? resolver->name_call(address) : Name{});
  else if (resolver != nullptr && space.pointer_at(slot))
    describe_shared_slot(place, *resolver, slot);
  return place;
}

} // namespace

std::string_view to_string(Place::Kind kind) {
  return std::array{"code", "data", "stub", "got", "cfstring", "string"}[std::to_underlying(kind)];
}

std::vector<Place> find_places(const macho::AddressSpace& space, std::span<const Address> addresses) {
  std::vector<Place> places(addresses.size());
  std::vector<std::pair<const macho::Image*, std::size_t>> order;
  for (std::size_t i = 0; i < addresses.size(); ++i)
    try {
      order.emplace_back(naming_image(space, addresses[i]), i);
    } catch (const Error& error) {
      places[i].fault = error.what();
    }
  std::ranges::sort(order);

  std::optional<Resolver> resolver;
  for (const auto& [image, i] : order)
    try {
      if (image != nullptr && (!resolver || &resolver->image() != image))
        resolver.emplace(*image);
      places[i] = image != nullptr && image->contains(addresses[i])
                      ? place_in_image(*resolver, addresses[i])
                      : place_outside_images(space, image != nullptr ? &*resolver : nullptr, addresses[i]);
    } catch (const Error& error) {
      places[i].fault = image != nullptr ? std::format("{}: {}", image->name(), error.what()) : error.what();
    }
  return places;
}

} // namespace uncache::symbols
