#pragma once

#include "symbols/query/place.h"
#include "symbols/query/scope.h"

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace uncache::symbols {

struct LookupOptions {
  std::uint64_t slide = 0;  ///< taken off each address
  bool with_hidden = false; ///< as for find_symbols
};

struct Answer {
  std::vector<Place> places;
  std::string fault; ///< if not empty, why there are none
};

/// One Answer for each address or name, in the same order.
[[nodiscard]] std::vector<Answer> look_up(Scope& scope, std::span<const std::string> queries, LookupOptions options);

} // namespace uncache::symbols
