#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace ioreport::binary {

/// What lies at an address outside a library that was extracted without repairs.
struct NamedAddress {
  std::uint64_t address = 0;
  std::string symbol;   ///< as in a symbol table: "_CFRelease"
  bool is_slot = false; ///< the address holds a pointer to the symbol, and is not the function itself
};

/// Reads lines of "ADDRESS SYMBOL" or, for a slot, "ADDRESS &SYMBOL". '#' starts a comment.
[[nodiscard]] std::vector<NamedAddress> read_names(const std::filesystem::path& path);

} // namespace ioreport::binary
