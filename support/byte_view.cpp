#include "support/byte_view.h"

#include "support/error.h"

namespace uncache {

void ByteView::fail(std::uint64_t offset, std::uint64_t size) const {
  throw Error("{}: need {} bytes at offset {:#x}, but it ends at {:#x}", name_, size, offset, bytes_.size());
}

void ByteView::fail_unterminated(std::uint64_t offset) const {
  throw Error("{}: the string at offset {:#x} runs past its end at {:#x}", name_, offset, bytes_.size());
}

void ByteCursor::fail_overlong() const {
  throw Error("{}: the number before offset {:#x} is longer than 64 bits", view_.name(), offset_);
}

} // namespace uncache
