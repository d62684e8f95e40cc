#pragma once

#include <optional>
#include <string>
#include <vector>

// The HID event system, which is part of IOKit.
namespace stand_in {

struct Thermometer {
  std::string product;
  std::optional<double> celsius; ///< without one, it has no event to give
};

std::vector<Thermometer>& thermometers();

} // namespace stand_in
