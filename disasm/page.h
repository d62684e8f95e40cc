#pragma once

#include "disasm/listing.h"
#include "disasm/team.h"

#include <functional>
#include <span>
#include <string_view>

namespace uncache::disasm {

/// One self-contained HTML page of the functions, given to `write` piece by piece. Only the lines in `shown` are on it.
void write_page(Team<Lister>& listers, std::span<const Range> functions, Range shown,
                const std::function<void(std::string_view)>& write);

} // namespace uncache::disasm
