#pragma once

#include "extract/annex.h"
#include "macho/headers.h"

#include <cstdint>
#include <optional>
#include <vector>

namespace uncache::extract {

/// An index into the source's symbol table or, beyond its end, into Dylib::added_symbols.
using SymbolIndex = std::uint32_t;

/// What each stub and GOT slot is called: a symbol, or one of the indirect symbol table's two special entries.
class IndirectSymbols {
public:
  explicit IndirectSymbols(const macho::Headers& image);

  void set(Address address, SymbolIndex symbol);
  [[nodiscard]] std::optional<SymbolIndex> find(Address address) const;

private:
  static constexpr SymbolIndex unset = UINT32_MAX;
  struct Table {
    Range range;
    std::uint32_t stride = 0;
    std::vector<SymbolIndex> symbols{};
  };
  std::vector<Table> tables_;
};

} // namespace uncache::extract
