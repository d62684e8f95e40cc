#pragma once

#include "extract/layout.h"
#include "support/byte_writer.h"

namespace uncache::extract {

/// The image's own symbol table, string pool and indirect symbol table, in place of its share of the cache's.
struct SymbolTables {
  ByteWriter symbols; ///< locals, then exports, then imports
  ByteWriter indirect;
  ByteWriter strings;
  std::uint32_t locals = 0;
  std::uint32_t exports = 0;
  std::uint32_t imports = 0;
};

/// Also tells each section of stubs or slots where its indirect symbols start.
[[nodiscard]] SymbolTables build_symbol_tables(const Dylib& dylib, Layout& layout);

} // namespace uncache::extract
