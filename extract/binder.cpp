#include "extract/binder.h"

#include <algorithm>

namespace uncache::extract {
namespace {

using macho::Pointer;
using macho::Signing;

Pointer bound(std::uint32_t bind, Signing signing) { return {.bind = bind, .signing = signing}; }

} // namespace

Binder::Binder(Dylib& dylib) : dylib_(&dylib), bind_of_import_(dylib.imports.all().size(), Pointer::no_bind) {
  dylib.binds.reserve(bind_of_import_.size());
  symbol_of_bind_.reserve(bind_of_import_.size());
}

std::uint32_t Binder::add_bind(const macho::Bind& bind, SymbolIndex symbol) {
  if (dylib_->binds.size() == Pointer::no_bind)
    throw Error("it has more than {} binds", Pointer::no_bind);
  dylib_->binds.push_back(bind);
  symbol_of_bind_.push_back(symbol);
  return static_cast<std::uint32_t>(dylib_->binds.size() - 1);
}

Pointer Binder::bind(const symbols::Import& import, Signing signing, std::int64_t addend) {
  std::uint32_t& index = addend == 0
                             ? bind_of_import_[&import - dylib_->imports.all().data()]
                             : binds_with_addend_.try_emplace({&import, addend}, Pointer::no_bind).first->second;
  if (index == Pointer::no_bind)
    index = add_bind({import.name, import.ordinal, import.weak, addend}, import.symbol);
  return bound(index, signing);
}

Pointer Binder::bind_by_lookup(std::string_view name, int ordinal, Signing signing) {
  auto known = binds_by_lookup_.find(name);
  if (known == binds_by_lookup_.end()) {
    const auto own = dylib_->source.exports().find(name);
    const SymbolIndex symbol =
        own ? symbol_of({own->address}) : dylib_->add_symbol({std::string(name), std::nullopt, ordinal});
    known = binds_by_lookup_.emplace(name, 0).first;
    known->second = add_bind({dylib_->kept_names.emplace_back(name), ordinal}, symbol);
  }
  return bound(known->second, signing);
}

const std::vector<std::string>& Binder::exports_at(const macho::Image& owner, Address address) {
  static const std::vector<std::string> none;
  const auto [entry, is_new] = exports_.try_emplace(&owner);
  if (is_new)
    owner.exports().for_each([&](std::string_view name, const macho::Export& found) {
      if (found.kind != macho::Export::Kind::reexport && found.kind != macho::Export::Kind::absolute)
        entry->second.insert(found.address, {}).emplace_back(name);
    });
  const std::vector<std::string>* names = entry->second.find(address);
  return names != nullptr ? *names : none;
}

// A weak definition is bound to the first copy in the cache, and a flat lookup to whoever has the name.
std::optional<Pointer> Binder::bind_by_own_name(Address target, Signing signing) {
  const symbols::Import* near = dylib_->imports.below(target);
  const macho::Image* owner = near != nullptr ? near->definition->image : dylib_->cache.image_at(target);
  if (owner == nullptr)
    return std::nullopt;
  for (const std::string& name : exports_at(*owner, target)) {
    if (const symbols::Import* import = dylib_->imports.by_name(name))
      return bind(*import, signing);
    if (const auto own = dylib_->source.exports().find(name); own && own->weak)
      return bind_by_lookup(name, macho::ordinal_weak_lookup, signing);
  }
  return std::nullopt;
}

// Images that the builder makes itself point into libraries that they do not link.
std::optional<Pointer> Binder::bind_by_any_name(Address target, Signing signing) {
  const macho::Image* owner = dylib_->cache.image_at(target);
  if (owner == nullptr || exports_at(*owner, target).empty())
    return std::nullopt;
  const auto& linked = dylib_->source.dependencies;
  const auto library = std::ranges::find(linked, owner->name(), &macho::Dependency::path);
  const int ordinal =
      library != linked.end() ? static_cast<int>(library - linked.begin()) + 1 : macho::ordinal_flat_lookup;
  return bind_by_lookup(exports_at(*owner, target).front(), ordinal, signing);
}

std::optional<Pointer> Binder::for_pointer(const Pointer& pointer) {
  if (dylib_->is_inside(pointer.target))
    return pointer;
  // A bind has no field for a top byte; the linker puts it in the addend.
  const auto tag = static_cast<std::int64_t>(std::uint64_t{pointer.top_byte} << 56);
  if (const symbols::Import* import = dylib_->imports.at(pointer.target))
    return bind(*import, pointer.signing, tag);
  if (dylib_->is_inside_or_at_end(pointer.target))
    return pointer;

  const Address target = dylib_->cache.canonical(pointer.target);
  const auto find = [&]() -> std::optional<Pointer> {
    if (const auto named =
            tag == 0 && dylib_->imports.at(target) == nullptr ? bind_by_own_name(target, {}) : std::nullopt)
      return named;
    if (const symbols::Import* base = dylib_->imports.below(target))
      return bind(*base, {}, tag | static_cast<std::int64_t>(target - base->definition->address));
    return tag == 0 ? bind_by_any_name(target, {}) : std::nullopt;
  };
  const std::optional<Pointer> found = tag == 0 ? other_targets_.get(target, find) : find();
  return found ? std::optional(bound(found->bind, pointer.signing)) : std::nullopt;
}

std::optional<Pointer> Binder::for_destination(Address origin, const symbols::Destination& destination,
                                               Signing signing) {
  if (const symbols::ImportMatch match = dylib_->resolver.match(origin, destination); match.import != nullptr)
    return bind(*match.import, signing);
  if (!destination.address)
    return std::nullopt;
  if (dylib_->source.contains(*destination.address))
    return Pointer{.target = *destination.address, .signing = signing};
  return bind_by_own_name(*destination.address, signing);
}

SymbolIndex Binder::symbol_of(const Pointer& pointer) {
  if (pointer.is_bind())
    return symbol_of_bind_[pointer.bind];
  if (!own_symbols_) {
    own_symbols_.emplace();
    const macho::SymbolTable table = dylib_->source.symbols();
    for (std::uint32_t i = 0; i < table.size(); ++i)
      if (const macho::Symbol symbol = table.unnamed(i); symbol.is(macho::n_sect) && symbol.is_external())
        own_symbols_->insert(symbol.value, i);
  }
  const SymbolIndex* symbol = own_symbols_->find(pointer.target);
  return symbol != nullptr ? *symbol : macho::indirect_symbol_local;
}

} // namespace uncache::extract
