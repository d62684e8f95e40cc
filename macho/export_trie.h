#pragma once

#include "macho/format.h"
#include "macho/trie.h"

#include <functional>
#include <optional>
#include <string_view>

namespace uncache::macho {

struct Export {
  enum class Kind : std::uint8_t { regular, thread_local_variable, absolute, reexport, resolver };

  Kind kind = Kind::regular;
  bool weak = false;
  Address address = 0;              ///< a resolver's stub; a function variant's default; none for a re-export
  std::uint64_t ordinal = 0;        ///< of a re-export: the dependency that has it
  std::string_view imported_name{}; ///< of a re-export: its name there, or empty if it is the same
};

class ExportTrie {
public:
  /// `image` is the address of the Mach-O header, which offsets count from.
  ExportTrie(ByteView bytes, Address image) : trie_(bytes.named("export trie")), image_(image) {}

  [[nodiscard]] ByteView bytes() const { return trie_.bytes(); }
  [[nodiscard]] std::optional<Export> find(std::string_view name) const;
  /// The name is valid during the call only.
  void for_each(const std::function<void(std::string_view name, const Export&)>& visit) const;

private:
  [[nodiscard]] Export decode(ByteView value) const;

  Trie trie_;
  Address image_;
};

} // namespace uncache::macho
