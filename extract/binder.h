#pragma once

#include "extract/dylib.h"

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace uncache::extract {

/// The builder resolved every bind into a plain pointer. This turns such a pointer back into a name.
class Binder {
public:
  explicit Binder(Dylib& dylib);

  macho::Pointer bind(const symbols::Import& import, macho::Signing signing, std::int64_t addend = 0);

  /// The rebase or bind for a pointer stored in the cache, or nothing if its target has no name.
  std::optional<macho::Pointer> for_pointer(const macho::Pointer& pointer);
  /// The same for what a stub or slot at `origin` leads to. It takes only names that the image itself has, because the
  /// "call" may be a constant in the middle of code.
  std::optional<macho::Pointer> for_destination(Address origin, const symbols::Destination& destination,
                                                macho::Signing signing);

  /// The entry of the indirect symbol table for a slot that holds `pointer`.
  SymbolIndex symbol_of(const macho::Pointer& pointer);

private:
  std::uint32_t add_bind(const macho::Bind& bind, SymbolIndex symbol);
  const std::vector<std::string>& exports_at(const macho::Image& owner, Address address);
  std::optional<macho::Pointer> bind_by_own_name(Address target, macho::Signing signing);
  std::optional<macho::Pointer> bind_by_any_name(Address target, macho::Signing signing);
  macho::Pointer bind_by_lookup(std::string_view name, int ordinal, macho::Signing signing);

  Dylib* dylib_;
  std::vector<std::uint32_t> bind_of_import_;
  std::map<std::pair<const symbols::Import*, std::int64_t>, std::uint32_t> binds_with_addend_;
  std::map<std::string, std::uint32_t, std::less<>> binds_by_lookup_;
  std::vector<SymbolIndex> symbol_of_bind_;
  std::map<const macho::Image*, AddressMap<std::vector<std::string>>> exports_;
  std::optional<AddressMap<SymbolIndex>> own_symbols_;
  AddressMap<std::optional<macho::Pointer>> other_targets_;
};

} // namespace uncache::extract
