#pragma once

#include "macho/pointer.h"
#include "macho/symbol_table.h"
#include "support/address_map.h"

#include <optional>
#include <vector>

// The cache-wide tables that reading an image depends on. Cache reads each on first use.
namespace uncache::dsc {

class Cache;

/// The block into which device caches move local symbols.
class LocalSymbols {
public:
  explicit LocalSymbols(const Cache& cache);

  [[nodiscard]] macho::SymbolTable of(Address image) const;

private:
  AddressMap<macho::SymbolTable> tables_;
};

[[nodiscard]] std::optional<Address> find_selector_base(const Cache& cache);
[[nodiscard]] Range find_objc_pool(const Cache& cache);

/// The slots that dyld fills at launch with one variant of a function, which are zero on disk. Each is given with the
/// default variant, whose address the export trie has. In address order.
[[nodiscard]] std::vector<macho::Fixup> read_variant_slots(const Cache& cache);

/// From OS 27, objc_msgSend exists once per 128 MiB of code. Maps the exports of each copy to those of the first.
[[nodiscard]] AddressMap<Address> find_function_copies(const Cache& cache);

} // namespace uncache::dsc
