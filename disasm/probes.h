#pragma once

#include "macho/image.h"

#include <string_view>
#include <vector>

namespace uncache::disasm {

/// One site of a DTrace static probe.
struct Probe {
  Address site = 0; ///< the `nop` that DTrace replaces
  std::string_view provider;
  std::string_view name;
};

/// From the image's `__dof_` sections.
[[nodiscard]] std::vector<Probe> find_probes(const macho::Image& image);

} // namespace uncache::disasm
