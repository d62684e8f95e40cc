#include "extract/objc_protocols.h"

namespace uncache::extract {
namespace {
constexpr int deepest_adoption = 64;
} // namespace

OwnProtocols::OwnProtocols(Dylib& dylib, ObjcStrings& strings, objc::Reader& reader,
                           std::span<const objc::Protocol> own)
    : dylib_(&dylib), strings_(&strings), reader_(&reader), width_(dylib.source.cpu.pointer_size()) {
  for (const objc::Protocol& protocol : own)
    if (protocol.name.text && dylib.source.contains(protocol.address))
      by_name_.emplace(*protocol.name.text, protocol.address);
}

std::optional<Address> OwnProtocols::own_copy(Address address, int depth) {
  if (dylib_->is_inside(address))
    return address;
  const auto name = reader_->protocol_name(address);
  if (!name || depth > deepest_adoption)
    return std::nullopt;
  if (const auto known = by_name_.find(*name); known != by_name_.end())
    return known->second;
  const Address copy = by_name_[*name] = allocate((11 * width_) + 8);
  copy_into(copy, reader_->protocol_at(address), depth);
  return copy;
}

Address OwnProtocols::allocate(std::uint64_t size) { return dylib_->annex.add_zeros(Added::protocols, size); }

void OwnProtocols::point(Address slot, std::optional<Address> target) {
  if (target)
    dylib_->added_pointers.push_back({slot, {*target}});
}

void OwnProtocols::copy_text(Address slot, const objc::Text& text, Added kind) {
  point(slot, text.address.and_then([&](Address address) { return strings_->own_copy(address, kind); }));
}

/// Returns the address of the first entry.
Address OwnProtocols::start_list(Address slot, std::uint64_t count, std::uint64_t entry_size) {
  if (count == 0)
    return 0;
  const Address list = allocate(8 + (count * entry_size));
  point(slot, list);
  dylib_->set_word(list, static_cast<std::uint32_t>(entry_size));
  dylib_->set_word(list + 4, static_cast<std::uint32_t>(count));
  return list + 8;
}

void OwnProtocols::copy_methods(Address slot, const objc::MethodList& list) {
  Address entry = start_list(slot, list.methods.size(), 3 * width_);
  for (const objc::Method& method : list.methods) {
    copy_text(entry, method.selector, Added::selector_names);
    copy_text(entry + width_, method.types, Added::method_types);
    entry += 3 * width_;
  }
}

void OwnProtocols::copy_properties(Address slot, const objc::PropertyList& list) {
  Address entry = start_list(slot, list.properties.size(), 2 * width_);
  for (const objc::Property& property : list.properties) {
    copy_text(entry, property.name, Added::selector_names);
    copy_text(entry + width_, property.attributes, Added::selector_names);
    entry += 2 * width_;
  }
}

// The copy has no isa and no flags, as on disk.
void OwnProtocols::copy_into(Address copy, const objc::Protocol& protocol, int depth) {
  const auto field = [&](std::uint64_t index) { return copy + (index * width_); };
  copy_text(field(1), protocol.name, Added::class_names);
  if (const std::size_t count = protocol.protocols.names.size(); count != 0) {
    const Address list = allocate((count + 2) * width_);
    point(field(2), list);
    dylib_->set_plain(list, count);
    for (std::uint64_t i = 1; i <= count; ++i)
      if (const auto adopted = dylib_->cache.pointer_at(*protocol.protocols.place.address + (i * width_)))
        point(list + (i * width_), own_copy(adopted->target, depth + 1));
  }
  for (std::size_t i = 0; i < protocol.methods.size(); ++i)
    copy_methods(field(3 + i), protocol.methods[i]);
  copy_properties(field(7), protocol.properties);
  dylib_->set_word(field(8), static_cast<std::uint32_t>((11 * width_) + 8));

  if (!protocol.extended_types.empty()) {
    const Address types = allocate(protocol.extended_types.size() * width_);
    point(field(8) + 8, types);
    for (std::size_t i = 0; i < protocol.extended_types.size(); ++i)
      copy_text(types + (i * width_), protocol.extended_types[i], Added::method_types);
  }
  copy_properties(field(10) + 8, protocol.class_properties);
}

} // namespace uncache::extract
