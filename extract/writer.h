#pragma once

#include "extract/layout.h"
#include "support/byte_writer.h"

#include <cstddef>
#include <span>

namespace uncache::extract {

/// The one writer. Copies the segments into `segments`, which has `layout.linkedit_offset` bytes, applies all that the
/// passes recorded, and returns the __LINKEDIT that follows them in the file.
[[nodiscard]] ByteWriter write_image(Dylib& dylib, Layout& layout, std::span<std::byte> segments);

} // namespace uncache::extract
