#pragma once

#include "macho/image.h"

#include <vector>

namespace uncache::macho {

struct PersonalitySlot {
  Address field = 0; ///< in __unwind_info: holds the slot's distance from the Mach-O header
  Address slot = 0;  ///< holds the personality routine
};

[[nodiscard]] std::vector<PersonalitySlot> personality_slots(const Image& image);

} // namespace uncache::macho
