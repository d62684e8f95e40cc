#pragma once

#include "ioreport_re/emulator/imports.h"

#include <string>
#include <string_view>

namespace ioreport::emulator {

/// printf, with CoreFoundation's %@, for a variadic import. On Apple's arm64 all variadic arguments are on the stack.
[[nodiscard]] std::string expand_format(Guest& guest, std::string_view format);

} // namespace ioreport::emulator
