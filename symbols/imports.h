#pragma once

#include "macho/image.h"
#include "support/address_map.h"
#include "symbols/exports.h"

#include <optional>
#include <span>
#include <string_view>
#include <vector>

namespace uncache::symbols {

/// An undefined symbol.
struct Import {
  std::string_view name;
  std::uint32_t symbol = 0; ///< its index in the image's symbol table
  int ordinal = 0;
  bool weak = false;
  /// Null at run time: its library, or the symbol in it, does not exist. Without a cache to ask, any weak import may
  /// be.
  bool is_missing = false;
  /// Another import has the same definition, as _memcpy and _memmove do.
  bool has_alias = false;
  std::optional<Definition> definition{};
};

/// An image's imports, each resolved as dyld would resolve it.
class ImportTable {
public:
  explicit ImportTable(const macho::Image& image, ExportMemo* memo = nullptr);

  [[nodiscard]] std::span<const Import> all() const { return imports_; }
  /// The install name in the load command that the import is bound through, if it is bound through one.
  [[nodiscard]] std::optional<std::string_view> library_of(int ordinal) const;

  /// The first, in the symbol table's order, that is defined at `address` of the image's own address space.
  [[nodiscard]] const Import* at(Address address) const {
    const std::uint32_t* index = by_address_.find(address);
    return index != nullptr ? &imports_[*index] : nullptr;
  }
  /// The nearest at or below `address`, if that is in the same section of the same library.
  [[nodiscard]] const Import* below(Address address) const;
  [[nodiscard]] const Import* by_symbol(std::uint32_t index) const;
  [[nodiscard]] const Import* by_name(std::string_view name) const;
  [[nodiscard]] bool has_missing() const { return missing_count_ != 0; }
  /// If exactly one is missing, a null can only stand for that one.
  [[nodiscard]] const Import* sole_missing() const { return missing_count_ == 1 ? &imports_[last_missing_] : nullptr; }

private:
  void resolve(Import& import, ExportMemo* memo) const;

  const macho::Image* image_;
  std::vector<Import> imports_;
  AddressMap<std::uint32_t> by_address_;
  Lazy<std::vector<const Import*>> in_address_order_;
  Lazy<std::vector<const Import*>> in_name_order_;
  std::size_t missing_count_ = 0;
  std::size_t last_missing_ = 0;
};

} // namespace uncache::symbols
