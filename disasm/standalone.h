#pragma once

#include "macho/file.h"

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

namespace uncache::disasm {

/// One kind of reason why a file does not stand alone.
struct Fault {
  std::string what;
  std::size_t count = 1;
  std::optional<Address> first{};
};

/// Judges from the file alone whether every branch, reference and fixup ends inside it or in a named import.
/// If it finds nothing wrong, LIEF has to read the same fixups and accept the layout.
[[nodiscard]] std::vector<Fault> find_faults(const macho::File& file);

} // namespace uncache::disasm
