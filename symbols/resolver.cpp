#include "symbols/resolver.h"

#include "symbols/stubs.h"

namespace uncache::symbols {

const Import* Resolver::listed_import(Address address) const {
  const auto symbol = image_->indirect_symbol(address);
  return symbol ? imports().by_symbol(*symbol) : nullptr;
}

// Each name has a shared slot of its own, so the image's stubs tell what the slots that they use are called.
const Import* Resolver::import_of_slot(Address slot) const {
  if (image_->contains(slot))
    return listed_import(slot);
  const auto& known = imports_by_slot_.get([&] {
    AddressMap<const Import*> made;
    for (const macho::Section& section : image_->sections) {
      const unsigned stride = section.role == macho::Section::Role::stubs ? image_->indirect_stride(section) : 0;
      for (std::uint64_t offset = 0; stride != 0 && offset < image_->contents(section).size(); offset += stride) {
        const auto stub = decode_stub(image_->space(), section.range.start + offset);
        if (stub && stub->kind == Stub::Kind::through_slot)
          made.insert(stub->address, listed_import(section.range.start + offset));
      }
    }
    return made;
  });
  const Import* const* found = known.find(slot);
  return found != nullptr ? *found : nullptr;
}

ImportMatch Resolver::match(Address origin, const Destination& destination) const {
  const ImportTable& table = imports();
  if (destination.bind != nullptr)
    return {table.by_name(destination.bind->symbol), destination.bind->addend};

  const Import* exact = destination.address ? table.at(*destination.address) : nullptr;
  if (exact != nullptr && !exact->has_alias)
    return {exact};
  // The builder sends the calls of several missing imports to one direct stub, whatever that stub is called.
  if (destination.is_null && !destination.slot)
    return {table.sole_missing()};

  // The indirect symbol table is believed only as far as nothing contradicts it.
  const bool is_cache = image_->space().is_cache();
  const auto fits = [&](const Import* import) {
    if (import == nullptr || !is_cache)
      return import != nullptr;
    if (!destination.address)
      return destination.is_null && import->is_missing;
    return import->definition ? import->definition->address == *destination.address
                              : !import->is_missing && exact == nullptr;
  };
  if (const Import* listed = listed_import(origin); fits(listed))
    return {listed};
  if (const Import* listed = destination.slot ? import_of_slot(*destination.slot) : nullptr; fits(listed))
    return {listed};
  if (destination.is_null && is_cache && !image_->contains(*destination.slot))
    return {table.sole_missing()};
  return {.import = exact, .is_certain = false};
}

Name Resolver::name_import(const ImportMatch& match) const {
  const Import& import = *match.import;
  Name name{.symbol = std::string(import.name), .addend = match.addend, .image = imports().library_of(import.ordinal)};
  if (!import.definition)
    return name;
  name.definer = import.definition->image;
  name.image = name.definer->name();
  name.address = import.definition->address + match.addend;
  if (!match.is_certain)
    for (const Import& other : imports().all())
      if (&other != &import && other.definition && other.definition->address == import.definition->address)
        name.aliases.push_back(other.name);
  return name;
}

Name Resolver::name_address(Address address) {
  if (const Import* import = image_->contains(address) ? nullptr : imports().at(address))
    return name_import({.import = import, .is_certain = !import->has_alias});
  Name name{.address = address, .definer = image_->space().image_at(address)};
  if (name.definer != nullptr) {
    name.image = name.definer->name();
    name.symbol = names_of(*name.definer).name_at(address);
  }
  return name;
}

Name Resolver::name_destination(Address origin, const Destination& destination) {
  if (const ImportMatch found = match(origin, destination); found.import != nullptr)
    return name_import(found);
  if (destination.address)
    return name_address(*destination.address);
  if (destination.bind ==
      nullptr) { // a slot whose pointer is lost may still be listed as one of the image's own symbols
    const auto listed = destination.is_null && !destination.slot ? std::nullopt : image_->indirect_symbol(origin);
    const macho::SymbolTable table = image_->symbols();
    const bool is_own =
        listed && *listed < table.size() && table[*listed].is(macho::n_sect) && table[*listed].is_external();
    return is_own ? Name{std::string(table.name(*listed)), 0, image_->name(), table[*listed].value, image_} : Name{};
  }
  // A bind with no undefined symbol is to a weak definition of the image's own, unless the file was stripped of them.
  const macho::Bind& bind = *destination.bind;
  Name name{.symbol = std::string(bind.symbol), .addend = bind.addend, .image = imports().library_of(bind.ordinal)};
  if (const auto own = bind.ordinal <= 0 ? image_->exports().find(bind.symbol) : std::nullopt)
    name = {std::move(name.symbol), bind.addend, image_->name(), own->address + bind.addend, image_};
  return name;
}

const Name& Resolver::name_call(Address target) {
  return *calls_.get(target, [&] {
    const macho::Section* section = image_->section_at(target);
    if (section != nullptr && !section->is_stubs())
      return &call_names_.emplace_back(name_address(target));

    const Destination destination = follow(target);
    Name name = name_destination(target, destination);
    if (destination.selector)
      name.selector = image_->space().find_c_string(*destination.selector);
    if (const auto own =
            destination.sets_selector && !name.selector && section != nullptr ? names().name_at(target) : std::nullopt;
        own && own->starts_with("_objc_msgSend$"))
      name.selector = own->substr(own->find('$') + 1);
    if (name.selector)
      name.symbol = name.symbol.value_or("_objc_msgSend") + '$' + std::string(*name.selector);
    return &call_names_.emplace_back(std::move(name));
  });
}

Name Resolver::name_slot(Address slot) {
  const Destination destination = read_slot(image_->space(), slot);
  Name name = name_destination(slot, destination);
  if (destination.bind != nullptr) {
    const auto more = static_cast<std::int64_t>(image_->space().pointer_at(slot)->target);
    name.addend = static_cast<std::int64_t>(static_cast<std::uint64_t>(name.addend) + more);
    name.address = name.address.transform([&](Address address) { return address + more; });
  } else if (!name.symbol && destination.address && !image_->contains(*destination.address)) {
    if (const Import* base = imports().below(*destination.address))
      return name_import(
          {base, static_cast<std::int64_t>(*destination.address - base->definition->address), !base->has_alias});
  }
  return name;
}

} // namespace uncache::symbols
