#pragma once

#include "dsc/cache.h"
#include "extract/annex.h"
#include "extract/indirect_symbols.h"
#include "extract/losses.h"
#include "support/address_map.h"
#include "symbols/resolver.h"

#include <deque>
#include <string>
#include <vector>

namespace uncache::extract {

/// A change to a word of the image. Patches apply in order, once addresses are final.
struct Patch {
  enum class Kind : std::uint64_t {
    word,         ///< `target` is the value itself
    page,         ///< of an adrp
    page_offset,  ///< of an add, load or store
    relative,     ///< the distance from the site
    image_offset, ///< the distance from the Mach-O header
    stub,         ///< a whole stub that jumps through the slot at `target`
  };
  Patch(Address where, Address to, Kind how) : target(to), site(where & ((Address{1} << 60) - 1)), kind(how) {}

  Address target;
  Address site : 60;
  Kind kind : 4;
};

/// The branches of one section that are to go to stubs. They outnumber all patches, so they are kept small.
struct Calls {
  struct Site {
    std::uint32_t offset; ///< the layout refuses a larger section
    std::uint32_t stub;   ///< an index into Dylib::called_stubs
  };
  Address section = 0;
  std::vector<Site> sites{};
};

struct AddedSymbol {
  std::string name;
  std::optional<Address> address; ///< of a local symbol; without one, it is an undefined symbol
  int ordinal = 0;
};

/// The one model of an image on its way out of the cache. The bytes stay in the cache until the writer copies them;
/// passes only record what has to differ.
struct Dylib {
  Dylib(const dsc::Cache& from, const macho::Image& image, symbols::ExportMemo* memo);

  const dsc::Cache& cache;
  const macho::Image& source;
  symbols::Resolver resolver;
  const symbols::ImportTable& imports;

  /// The pointers that the cache lists in the image, in address order. Passes turn each into a rebase inside the
  /// image, a bind, or a null.
  std::vector<macho::Fixup> pointers;
  /// Pointers at other places, in any order.
  std::vector<macho::Fixup> added_pointers;
  std::vector<macho::Bind> binds;
  std::deque<std::string> kept_names; ///< holds the symbols of `binds` that are not views of the cache
  std::vector<Patch> patches;
  std::vector<Calls> calls;
  std::vector<Address> called_stubs;
  Annex annex;
  std::deque<AddedSymbol> added_symbols;
  IndirectSymbols indirect_symbols;
  Losses losses;

  /// In the image's own segments, or added to them.
  [[nodiscard]] bool is_inside(Address address) const {
    return source.contains(address) || Annex::is_provisional(address);
  }
  /// The same, or just past the end of a section, where a valid pointer may lead.
  [[nodiscard]] bool is_inside_or_at_end(Address address) const {
    return is_inside(address) || source.contains(address - 1);
  }

  /// Null if the cache lists no pointer there.
  [[nodiscard]] macho::Pointer* pointer_at(Address slot);
  [[nodiscard]] std::span<macho::Fixup> pointers_in(Range range);
  void set_word(Address site, std::uint32_t value) { patches.emplace_back(site, value, Patch::Kind::word); }
  /// Stores a number as wide as a pointer.
  void set_plain(Address slot, std::uint64_t value);
  SymbolIndex add_symbol(AddedSymbol symbol);
};

} // namespace uncache::extract
