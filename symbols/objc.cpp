#include "symbols/objc.h"

#include <algorithm>

// The layouts are those of objc4's objc-runtime-new.h. Most are rows of pointers, so fields are given as multiples of
// the pointer's width.
namespace uncache::objc {
namespace {

constexpr const char* what = "Objective-C metadata";
constexpr std::uint32_t has_category_class_properties = 0x40;

/// class_ro_t starts with three 32-bit numbers, padded to a pointer.
Address class_data_field(Address data, std::uint64_t width, unsigned index) {
  return data + align_up(12, width) + (index * width);
}

} // namespace

Reader::Reader(const macho::Image& image) : image_(&image), space_(&image.space()), width_(image.cpu.pointer_size()) {
  for (const macho::Segment& segment : image.segments)
    if (segment.is_own)
      entries_left_ += std::min(segment.range.size, space_->find_bytes(segment.range.start).size()) / 4;
}

// Lists that many owners share, as only a hostile file's do, would cost quadratic time.
void Reader::spend(std::uint64_t count) {
  if (count > entries_left_)
    throw Error("{}: its lists have more entries than the image has room for", what);
  entries_left_ -= count;
}

std::optional<Address> Reader::pointer(Address slot) const {
  const auto found = space_->pointer_at(slot);
  if (!found || !found->is_bind())
    return found ? std::optional(found->target) : std::nullopt;
  // A class or protocol that the file defines itself may still be bound by name.
  const macho::Bind& bind = space_->binds()[found->bind];
  const auto own = bind.ordinal <= 0 ? image_->exports().find(bind.symbol) : std::nullopt;
  return own ? std::optional(own->address + bind.addend + found->target) : std::nullopt;
}

Text Reader::text(Address field, std::optional<Address> address) const {
  return {field, address, address ? space_->find_c_string(*address) : std::nullopt};
}

Text Reader::text_at(Address field) const { return text(field, pointer(field)); }

std::optional<Address> Reader::data_of(Address cls) const {
  return pointer(cls + (4 * width_)).transform([&](Address bits) { return align_down(bits, width_); });
}

std::optional<std::string_view> Reader::class_name_at(Address slot) const {
  if (const auto cls = pointer(slot)) {
    const auto data = data_of(*cls);
    return data ? text_at(class_data_field(*data, width_, 1)).text : std::nullopt;
  }
  const auto found = space_->pointer_at(slot);
  const std::string_view symbol = found ? space_->binds()[found->bind].symbol : "";
  for (const std::string_view prefix : {"_OBJC_CLASS_$_", "_OBJC_METACLASS_$_"})
    if (symbol.starts_with(prefix))
      return symbol.substr(prefix.size());
  return std::nullopt;
}

std::optional<std::string_view> Reader::protocol_name(Address protocol) const {
  return text_at(protocol + width_).text;
}

std::vector<Address> Reader::listed(std::string_view section) const {
  std::vector<Address> objects;
  for (const macho::Section& list : image_->sections)
    if (list.name == section)
      for (std::uint64_t offset = 0, size = image_->contents(list).size(); offset + width_ <= size; offset += width_)
        if (const auto object = pointer(list.range.start + offset))
          objects.push_back(*object);
  return objects;
}

// The builder attaches categories in advance: bit 0 then marks a list of lists, whose last entry is the owner's own.
ListPlace Reader::place_of(Address field) const {
  const auto target = pointer(field);
  if (!target || space_->find_bytes(*target).empty())
    return {.field = field, .is_unknown = !space_->is_null(field)};
  if (*target % 2 == 0)
    return {field, target};
  const Address lists = *target - 1;
  const auto [stride, count] = space_->read<std::array<std::uint32_t, 2>>(lists, what);
  if (count == 0)
    return {.field = field, .is_of_lists = true};
  const Address last = lists + 8 + (std::uint64_t{stride} * (count - 1));
  const std::int64_t offset = signed_bits(space_->read<std::uint64_t>(last, what), 16, 48);
  return {field, offset != 0 && image_->contains(last + offset) ? std::optional(last + offset) : std::nullopt, true};
}

Reader::Entries Reader::entries(const ListPlace& place, std::uint32_t least_stride) {
  if (!place.address)
    return {};
  const auto [flags, count] = space_->read<std::array<std::uint32_t, 2>>(*place.address, what);
  const Entries list{*place.address + 8, flags, flags & 0xFFFC, count};
  if (count != 0 && list.stride < ((flags & MethodList::relative) != 0 ? 12 : least_stride))
    throw Error("{}: the list at {:#x} has entries of {} bytes", what, *place.address, list.stride);
  spend(space_->bytes({list.first, std::uint64_t{list.stride} * count}, what).empty() ? 0 : count);
  return list;
}

Method Reader::relative_method(Address entry, std::uint32_t flags) const {
  const auto [name, types, code] = space_->read<std::array<std::int32_t, 3>>(entry, what);
  // Direct offsets count from the selector base or, in the first caches that had them, from the field. In a file they
  // are leftovers of a cache, and lead nowhere.
  const auto direct = [&](Address field, std::int32_t offset) {
    return space_->is_cache() ? std::optional(space_->selector_base().value_or(field) + offset) : std::nullopt;
  };
  return {text(entry, (flags & MethodList::direct_selectors) != 0 ? direct(entry, name) : pointer(entry + name)),
          text(entry + 4, (flags & MethodList::direct_types) != 0 ? direct(entry + 4, types) : entry + 4 + types),
          code != 0 ? std::optional(entry + 8 + code) : std::nullopt};
}

MethodList Reader::methods(Address field) {
  MethodList list{.place = place_of(field)};
  const Entries found = entries(list.place, static_cast<std::uint32_t>(3 * width_));
  list.flags = found.flags;
  list.methods.reserve(found.count);
  if ((found.flags & MethodList::direct_selectors) != 0 && space_->selector_base()) {
    const ByteView pool = space_->find_bytes(*space_->selector_base()), table = space_->find_bytes(found.first);
    for (std::uint64_t i = 0; i < found.count; ++i)
      pool.prefetch(table.read<std::uint32_t>(i * found.stride));
  }
  for (Address entry = found.first; list.methods.size() < found.count; entry += found.stride)
    list.methods.push_back((found.flags & MethodList::relative) != 0
                               ? relative_method(entry, found.flags)
                               : Method{text_at(entry), text_at(entry + width_), pointer(entry + (2 * width_))});
  return list;
}

PropertyList Reader::properties(Address field) {
  PropertyList list{.place = place_of(field)};
  const Entries found = entries(list.place, static_cast<std::uint32_t>(2 * width_));
  list.properties.reserve(found.count);
  for (Address entry = found.first; list.properties.size() < found.count; entry += found.stride)
    list.properties.push_back({text_at(entry), text_at(entry + width_)});
  return list;
}

ProtocolList Reader::protocol_list(Address field) {
  ProtocolList list{.place = place_of(field)};
  const std::uint64_t count = list.place.address ? space_->read<std::uint32_t>(*list.place.address, what) : 0;
  spend(count);
  for (std::uint64_t i = 1; i <= count; ++i)
    list.names.push_back(pointer(*list.place.address + (i * width_)).and_then([&](Address protocol) {
      return protocol_name(protocol);
    }));
  return list;
}

ClassData Reader::class_data(Address cls) {
  const auto data = data_of(cls);
  if (!data || space_->find_bytes(*data).empty())
    return {.address = cls};
  const auto field = [&](unsigned index) { return class_data_field(*data, width_, index); };
  ClassData result{cls,
                   space_->read<std::uint32_t>(*data + 8, what),
                   text_at(field(1)),
                   text_at(field(0)),
                   text_at(field(5)),
                   methods(field(2)),
                   protocol_list(field(3)),
                   properties(field(6))};
  const Entries ivars = entries(place_of(field(4)), static_cast<std::uint32_t>((3 * width_) + 8));
  result.ivars.reserve(ivars.count);
  for (Address entry = ivars.first; result.ivars.size() < ivars.count; entry += ivars.stride) {
    const ByteView offset = space_->find_bytes(pointer(entry).value_or(UINT64_MAX));
    result.ivars.push_back({text_at(entry + width_), text_at(entry + (2 * width_)),
                            offset.size() >= 4 ? std::optional(offset.read<std::uint32_t>(0)) : std::nullopt,
                            space_->read<std::uint32_t>(entry + (3 * width_) + 4, what)});
  }
  return result;
}

std::vector<Class> Reader::classes() {
  std::vector<Class> all;
  for (const Address cls : listed("__objc_classlist")) {
    const auto meta = pointer(cls);
    all.push_back({class_data(cls), meta ? class_data(*meta) : ClassData{}, class_name_at(cls + width_),
                   !space_->pointer_at(cls + width_) && space_->is_null(cls + width_)});
  }
  return all;
}

std::vector<Category> Reader::categories() {
  const macho::Section* info = image_->find_section("__objc_imageinfo");
  const bool has_class_properties =
      info != nullptr && (image_->contents(*info).read<std::uint32_t>(4) & has_category_class_properties) != 0;
  std::vector<Category> all;
  for (const std::string_view section : {"__objc_catlist", "__objc_catlist2"})
    for (const Address category : listed(section)) {
      const auto field = [&](unsigned index) { return category + (index * width_); };
      all.push_back({category, text_at(field(0)), class_name_at(field(1)), methods(field(2)), methods(field(3)),
                     protocol_list(field(4)), properties(field(5)),
                     has_class_properties ? properties(field(6)) : PropertyList{}});
    }
  return all;
}

Protocol Reader::protocol_at(Address address) {
  const auto field = [&](unsigned index) { return address + (index * width_); };
  Protocol protocol{address,
                    text_at(field(1)),
                    protocol_list(field(2)),
                    {methods(field(3)), methods(field(4)), methods(field(5)), methods(field(6))},
                    properties(field(7))};

  // A size and flags follow, and then the fields that were added later.
  const Address end = address + space_->read<std::uint32_t>(field(8), what);
  const auto later = [&](unsigned index) { return field(8 + index) + 8; };
  if (const auto types = later(0) < end ? pointer(later(0)) : std::nullopt)
    for (const MethodList& list : protocol.methods)
      for (std::size_t i = 0; i < list.methods.size(); ++i)
        protocol.extended_types.push_back(text_at(*types + (protocol.extended_types.size() * width_)));
  if (later(1) < end)
    protocol.demangled_name = text_at(later(1));
  if (later(2) < end)
    protocol.class_properties = properties(later(2));
  return protocol;
}

std::vector<Protocol> Reader::protocols() {
  std::vector<Address> addresses = listed("__objc_protolist");
  std::ranges::sort(addresses);
  addresses.erase(std::ranges::unique(addresses).begin(), addresses.end());
  std::vector<Protocol> all;
  all.reserve(addresses.size());
  for (const Address address : addresses)
    all.push_back(protocol_at(address));
  return all;
}

} // namespace uncache::objc
