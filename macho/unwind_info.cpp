#include "macho/unwind_info.h"

namespace uncache::macho {

std::vector<PersonalitySlot> personality_slots(const Image& image) {
  const Section* section = image.find_section("__unwind_info");
  if (section == nullptr)
    return {};
  const ByteView info = image.contents(*section).named("__unwind_info");
  const auto offset = info.read<std::uint32_t>(12);
  const ByteView table = info.table(offset, info.read<std::uint32_t>(16), 4);
  std::vector<PersonalitySlot> slots;
  for (std::uint64_t at = 0; at < table.size(); at += 4)
    slots.push_back({section->range.start + offset + at, image.address() + table.read<std::uint32_t>(at)});
  return slots;
}

} // namespace uncache::macho
