#include "symbols/imports.h"

#include <algorithm>

namespace uncache::symbols {

ImportTable::ImportTable(const macho::Image& image, ExportMemo* memo) : image_(&image) {
  const macho::SymbolTable table = image.symbols();
  const bool two_level = (image.header.flags & macho::mh_twolevel) != 0;
  imports_.reserve(std::min(table.size(), 4096U));
  for (std::uint32_t i = 0; i < table.size(); ++i)
    if (const macho::Symbol symbol = table.unnamed(i); symbol.is(macho::n_undf)) {
      imports_.push_back({table.name(i), i, two_level ? symbol.ordinal() : macho::ordinal_flat_lookup,
                          (symbol.description & macho::n_weak_ref) != 0});
      if (memo != nullptr)
        memo->prefetch(imports_.back().name);
    }

  by_address_ = AddressMap<std::uint32_t>(imports_.size());
  for (std::uint32_t i = 0; i < imports_.size(); ++i) {
    Import& import = imports_[i];
    resolve(import, memo);
    if (import.is_missing) {
      ++missing_count_;
      last_missing_ = i;
    }
    if (import.definition && &import.definition->image->space() == &image.space())
      if (const std::uint32_t first = by_address_.insert(import.definition->address, i); first != i)
        imports_[first].has_alias = import.has_alias = true;
  }
}

void ImportTable::resolve(Import& import, ExportMemo* memo) const {
  if (import.ordinal < 0) { // looked up in all images at run time; a pointer to it is named by its target
    import.is_missing = import.weak;
    return;
  }
  try {
    const macho::Image* library =
        import.ordinal == macho::ordinal_self ? image_ : image_->dependency(import.ordinal - 1);
    if (library != nullptr)
      import.definition = memo != nullptr ? memo->find(*library, import.name) : find_export(*library, import.name);
    if (import.definition)
      import.definition->address = import.definition->image->space().canonical(import.definition->address);
    import.is_missing = import.definition ? import.definition->address == 0 : import.weak || image_->space().is_cache();
  } catch (const macho::UnreadableFile&) {
    throw;
  } catch (const Error&) {
    import.definition.reset(); // one damaged library must not take those that use it along
  }
}

std::optional<std::string_view> ImportTable::library_of(int ordinal) const {
  if (ordinal < 1 || std::cmp_greater(ordinal, image_->dependencies.size()))
    return std::nullopt;
  return image_->dependencies[ordinal - 1].path;
}

const Import* ImportTable::below(Address address) const {
  const auto address_of = [](const Import* import) { return import->definition->address; };
  const auto& sorted = in_address_order_.get([&] {
    std::vector<const Import*> made;
    for (const Import& import : imports_)
      if (import.definition && at(import.definition->address) == &import)
        made.push_back(&import);
    std::ranges::sort(made, {}, address_of);
    return made;
  });
  const auto next = std::ranges::upper_bound(sorted, address, {}, address_of);
  if (next == sorted.begin())
    return nullptr;
  const Definition& nearest = *next[-1]->definition;
  const macho::Section* section = nearest.image->section_at(nearest.address);
  return section != nullptr && address <= section->range.end() ? next[-1] : nullptr;
}

const Import* ImportTable::by_symbol(std::uint32_t index) const {
  // Undefined symbols form one run in all but odd files.
  if (const std::size_t guess = imports_.empty() ? 0 : index - imports_.front().symbol;
      guess < imports_.size() && imports_[guess].symbol == index)
    return &imports_[guess];
  const auto found = std::ranges::lower_bound(imports_, index, {}, &Import::symbol);
  return found != imports_.end() && found->symbol == index ? &*found : nullptr;
}

const Import* ImportTable::by_name(std::string_view name) const {
  const auto& sorted = in_name_order_.get([&] {
    std::vector<const Import*> made;
    made.reserve(imports_.size());
    for (const Import& import : imports_)
      made.push_back(&import);
    std::ranges::stable_sort(made, {}, &Import::name);
    return made;
  });
  const auto found = std::ranges::lower_bound(sorted, name, {}, &Import::name);
  return found != sorted.end() && (*found)->name == name ? *found : nullptr;
}

} // namespace uncache::symbols
