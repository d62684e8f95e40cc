#pragma once

#include "macho/format.h"
#include "support/byte_view.h"

#include <cstdint>
#include <string_view>

namespace uncache::macho {

struct Symbol {
  std::string_view name;
  Address value = 0;
  std::uint8_t type = 0;
  std::uint8_t section = 0; ///< counts from 1
  std::uint16_t description = 0;

  [[nodiscard]] bool is(std::uint8_t kind) const { return (type & (n_stab | n_type)) == kind; }
  [[nodiscard]] bool is_external() const { return (type & n_ext) != 0; }

  /// Of an undefined symbol in a two-level image: a dependency, counting from 1, or one of the special ordinals.
  [[nodiscard]] int ordinal() const {
    const int number = description >> 8;
    return number == 0xFF ? ordinal_main_executable : number == 0xFE ? ordinal_flat_lookup : number;
  }
};

/// A run of nlist records and the strings that name them.
class SymbolTable {
public:
  SymbolTable() = default;
  SymbolTable(ByteView records, ByteView strings, unsigned pointer_size)
      : records_(records.named("symbol table")), strings_(strings.named("symbol names")),
        record_size_(record_size(pointer_size)), size_(static_cast<std::uint32_t>(records.size() / record_size_)) {}

  static unsigned record_size(unsigned pointer_size) { return 8 + pointer_size; }

  [[nodiscard]] std::uint32_t size() const { return size_; }

  /// Without its name, which costs a read in a string pool that may be hundreds of megabytes.
  [[nodiscard]] Symbol unnamed(std::uint64_t index) const {
    const auto convert = [](const auto& record) {
      return Symbol{{}, record.n_value, record.n_type, record.n_sect, record.n_desc};
    };
    return record_size_ == sizeof(Nlist<std::uint64_t>)
               ? convert(records_.read<Nlist<std::uint64_t>>(index * record_size_))
               : convert(records_.read<Nlist<std::uint32_t>>(index * record_size_));
  }

  [[nodiscard]] std::string_view name(std::uint64_t index) const {
    // Tables are mostly read in order.
    if (const std::uint64_t ahead = (index + 12) * record_size_; records_.holds(ahead, 4))
      strings_.prefetch(records_.read<std::uint32_t>(ahead));
    return strings_.c_string(records_.read<std::uint32_t>(index * record_size_));
  }

  [[nodiscard]] Symbol operator[](std::uint64_t index) const {
    Symbol symbol = unnamed(index);
    symbol.name = name(index);
    return symbol;
  }

private:
  ByteView records_;
  ByteView strings_;
  unsigned record_size_ = sizeof(Nlist<std::uint64_t>);
  std::uint32_t size_ = 0;
};

} // namespace uncache::macho
