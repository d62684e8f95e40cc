#pragma once

#include "macho/address_space.h"
#include "macho/export_trie.h"
#include "macho/headers.h"
#include "macho/symbol_table.h"
#include "support/lazy.h"

#include <optional>
#include <string_view>
#include <vector>

namespace uncache::macho {

/// One Mach-O image where it lies, in a file or in a cache. Its tables are read on request.
class Image : public Headers {
public:
  /// `name` is the install name, or the path of a file that has none; it must outlive the image.
  Image(const AddressSpace& space, Address address, std::string_view name);

  [[nodiscard]] const AddressSpace& space() const { return *space_; }
  [[nodiscard]] Address address() const { return address_; }
  [[nodiscard]] std::string_view name() const { return name_; }

  /// Empty for zero fill.
  [[nodiscard]] ByteView contents(const Section& section) const;
  /// At a file offset that a load command gives. `what` names the bytes in error messages.
  [[nodiscard]] ByteView linkedit(std::uint32_t offset, std::uint64_t size, const char* what) const;
  /// What a linkedit_data_command points at.
  [[nodiscard]] ByteView linkedit_data(const LoadCommand& command) const;
  /// The same for the first command of that type; empty if there is none.
  [[nodiscard]] ByteView linkedit_data(std::uint32_t type) const;

  [[nodiscard]] SymbolTable symbols() const;
  [[nodiscard]] const ExportTrie& exports() const;
  /// In ascending order.
  [[nodiscard]] std::vector<Address> function_starts() const;
  /// In ascending order.
  [[nodiscard]] std::vector<Range> data_in_code() const;

  /// The image that `dependencies[index]` names, or null if it is not to be found.
  [[nodiscard]] const Image* dependency(std::size_t index) const;

  /// The size of one stub or slot of the section, or 0 if the indirect symbol table does not describe it.
  [[nodiscard]] unsigned indirect_stride(const Section& section) const;
  /// The index in `symbols()` that the indirect symbol table gives the stub or slot at `address`.
  /// A builder writes 0 for an entry that it has lost, so in a cache 0 is no answer.
  [[nodiscard]] std::optional<std::uint32_t> indirect_symbol(Address address) const;

private:
  [[nodiscard]] ByteView indirect_table() const;

  const AddressSpace* space_;
  Address address_;
  std::string_view name_;
  Lazy<ExportTrie> exports_;
  Lazy<ByteView> indirect_table_;
  std::vector<Lazy<const Image*>> dependency_images_;
};

} // namespace uncache::macho
