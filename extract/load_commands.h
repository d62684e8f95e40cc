#pragma once

#include "extract/layout.h"
#include "extract/linkedit.h"

namespace uncache::extract {

/// The Mach-O header and all load commands, with zeros over what is left of the old ones.
[[nodiscard]] ByteWriter build_header(const macho::Image& source, const Layout& layout, const Linkedit& linkedit);

} // namespace uncache::extract
