#include "symbols/name_table.h"

#include "symbols/objc.h"

#include <algorithm>
#include <format>
#include <tuple>

namespace uncache::symbols {
namespace {

void sort_names(std::vector<NamedAddress>& names) {
  const auto before = [](const NamedAddress& a, const NamedAddress& b) {
    return a.address != b.address ? a.address < b.address : std::tie(a.source, a.name) < std::tie(b.source, b.name);
  };
  const auto rest = std::ranges::is_sorted_until(names, before); // the linker lists local symbols by address
  std::ranges::sort(rest, names.end(), before);
  std::ranges::inplace_merge(names, rest, before);
  const auto same = [](const NamedAddress& a, const NamedAddress& b) {
    return a.address == b.address && a.name == b.name;
  };
  names.erase(std::ranges::unique(names, same).begin(), names.end());
}

const NamedAddress* find_exact(const std::vector<NamedAddress>& sorted, Address address) {
  const auto found = std::ranges::lower_bound(sorted, address, {}, &NamedAddress::address);
  return found != sorted.end() && found->address == address ? &*found : nullptr;
}

} // namespace

void for_each_defined_symbol(const macho::Image& image, const std::function<void(const macho::Symbol&)>& visit) {
  for (const macho::SymbolTable& table : {image.space().unmapped_symbols(image), image.symbols()})
    for (std::uint32_t i = 0; i < table.size(); ++i)
      if (const auto symbol = defined_symbol(image, table, i))
        visit(*symbol);
}

NameTable::NameTable(const macho::Image& image) : image_(&image), code_(image) {
  using enum NamedAddress::Source;
  bool has_exports = false;
  symbols_.sorted.reserve(image.symbols().size());
  for_each_defined_symbol(image, [&](const macho::Symbol& symbol) {
    symbols_.sorted.push_back({symbol.value, symbol.name, symbol.is_external() ? exported : local});
    has_exports |= symbol.is_external();
  });
  // `strip` can take exports out of the symbol table, and then says so in the header.
  if (!has_exports || (image.header.flags & macho::mh_nlist_outofsync_with_dyldinfo) != 0)
    image.exports().for_each([&](std::string_view name, const macho::Export& found) {
      if (found.kind != macho::Export::Kind::reexport && found.kind != macho::Export::Kind::absolute)
        symbols_.sorted.push_back({found.address, symbols_.made.emplace_back(name), exported});
    });
  sort_names(symbols_.sorted);
}

const std::vector<NamedAddress>& NameTable::methods() const {
  const Names& found = methods_.get([&] {
    Names names;
    const auto add = [&](char kind, const std::string& owner, const objc::MethodList& list) {
      for (const objc::Method& method : list.methods)
        if (method.code && method.selector.text && find_exact(symbols_.sorted, *method.code) == nullptr)
          names.sorted.push_back({*method.code,
                                  names.made.emplace_back(std::format("{}[{} {}]", kind, owner, *method.selector.text)),
                                  NamedAddress::Source::objc_method});
    };
    try {
      objc::Reader reader(*image_);
      for (const objc::Class& cls : reader.classes())
        if (cls.instance.name.text) {
          add('-', std::string(*cls.instance.name.text), cls.instance.methods);
          add('+', std::string(*cls.instance.name.text), cls.meta.methods);
        }
      for (const objc::Category& category : reader.categories())
        if (category.class_name && category.name.text) {
          const std::string owner = std::format("{}({})", *category.class_name, *category.name.text);
          add('-', owner, category.instance_methods);
          add('+', owner, category.class_methods);
        }
    } catch (const Error&) {
      names.sorted.clear(); // damaged metadata costs only these names
    }
    sort_names(names.sorted);
    return names;
  });
  return found.sorted;
}

std::optional<std::string_view> NameTable::name_at(Address address) const {
  const NamedAddress* found = find_exact(symbols_.sorted, address);
  if (found == nullptr && code_.is_function_start(address))
    found = find_exact(methods(), address);
  return found != nullptr ? std::optional(found->name) : std::nullopt;
}

std::optional<NamedAddress> NameTable::enclosing(Address address) const {
  const auto next = std::ranges::upper_bound(symbols_.sorted, address, {}, &NamedAddress::address);
  const NamedAddress* nearest =
      next == symbols_.sorted.begin() ? nullptr : find_exact(symbols_.sorted, next[-1].address);
  if (const auto function = code_.function_at(address);
      function && (nearest == nullptr || nearest->address < function->start))
    nearest = find_exact(methods(), function->start);
  if (nearest == nullptr || image_->section_at(nearest->address) != image_->section_at(address) ||
      image_->segment_at(nearest->address) != image_->segment_at(address))
    return std::nullopt;
  return *nearest;
}

std::vector<NamedAddress> NameTable::all() const {
  std::vector<NamedAddress> names;
  std::ranges::merge(symbols_.sorted, methods(), std::back_inserter(names), {}, &NamedAddress::address,
                     &NamedAddress::address);
  return names;
}

} // namespace uncache::symbols
