#include "ioreport_re/power/figures.h"

#include <array>
#include <utility>

namespace ioreport {

std::string_view to_string(Status status) {
  constexpr std::array names = {"known", "missing", "warmup", "reset", "stale"};
  return names.at(std::to_underlying(status));
}

std::string_view to_string(Tier tier) {
  constexpr std::array names = {"Efficiency", "Performance", "Super"};
  return names.at(std::to_underlying(tier));
}

std::string_view thermal_pressure_name(std::uint64_t level) {
  constexpr std::array names = {"Nominal", "Moderate", "Heavy", "Trapping", "Sleeping"};
  return level < names.size() ? names.at(level) : "Undefined";
}

} // namespace ioreport
