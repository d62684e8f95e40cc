#include "disasm/string_users.h"

#include "disasm/analysis.h"
#include "disasm/references.h"
#include "support/address_map.h"
#include "symbols/destination.h"

#include <utility>

namespace uncache::disasm {
namespace {

/// From each string, and each slot of the image that points to one, to that string.
std::map<Address, Address> ways_to(const macho::Image& image, std::span<const Address> strings) {
  std::map<Address, Address> ways;
  for (const Address string : strings)
    ways.emplace(string, string);
  std::vector<macho::Fixup> pointers;
  for (const macho::Section& section : image.sections)
    if (!section.is_zero_fill() && !section.has_instructions() && section.range.size != 0)
      image.space().collect_pointers(section.range, pointers);
  std::erase_if(pointers, [&](const macho::Fixup& fixup) {
    return fixup.pointer.is_bind() || !ways.contains(fixup.pointer.target);
  });
  for (const macho::Fixup& fixup : pointers)
    ways.emplace(fixup.slot, fixup.pointer.target);
  return ways;
}

} // namespace

std::map<Address, std::vector<std::string>> find_string_users(const macho::Image& image,
                                                              std::span<const Address> strings) {
  if (strings.empty())
    return {};
  const symbols::NameTable names(image);
  const std::map<Address, Address> ways = ways_to(image, strings);
  const bool sends_messages = image.find_section("__objc_imageinfo") != nullptr;
  AddressMap<std::optional<Address>> selectors;
  const auto selector_of = [&](Address target) {
    return selectors.get(target, [&] { return symbols::follow(image.space(), target).selector; });
  };
  const ReferenceFilter filter{
      .branch =
          [&](Address target) { return sends_messages && selector_of(target) && ways.contains(*selector_of(target)); },
      .data = [&](Range range) { return ways.lower_bound(range.start) != ways.lower_bound(range.end()); }};

  std::map<Address, std::vector<std::string>> users;
  AddressMap<Address> last_users;
  for (const Reference& reference : find_references(names.code(), filter)) {
    const bool is_branch = reference.kind == Reference::Kind::call || reference.kind == Reference::Kind::tail_call;
    const Address used = is_branch ? *selector_of(reference.target) : reference.target;
    const Address string = ways.at(used);
    // The address of a slot may be that of a whole table, and a store replaces the pointer.
    const bool counts = used == string || reference.kind == Reference::Kind::load;
    const auto function = counts ? names.code().function_at(reference.site) : std::nullopt;
    if (function && std::exchange(last_users.insert(string, 0), function->start) != function->start)
      users[string].push_back(label_of(function->start, names.name_at(function->start)));
  }
  return users;
}

} // namespace uncache::disasm
