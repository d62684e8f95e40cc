#include "extract/losses.h"

#include <format>
#include <string_view>
#include <utility>

namespace uncache::extract {

void Losses::add(Loss kind, Address where) {
  Tally& tally = tallies_[std::to_underlying(kind)];
  if (++tally.count <= 3)
    tally.first.push_back(where);
}

std::string Losses::describe() const {
  static constexpr auto subjects = std::to_array<std::string_view>({
      "pointers to something unnamed in the cache, left as plain addresses",
      "calls to something unnamed in the cache, left as they are",
      "references to something unnamed in the cache, left as they are",
      "uses of a missing weak import whose name the cache has lost, now of an unnamed null slot",
      "instructions or offsets that cannot reach their new target, left as they are",
      "added sections with no room for a header among the load commands",
  });
  std::string text;
  for (std::size_t kind = 0; kind < tallies_.size(); ++kind) {
    const Tally& tally = tallies_[kind];
    if (tally.count == 0)
      continue;
    text += std::format("{}{}: {} (at", text.empty() ? "" : "; ", subjects[kind], tally.count);
    for (const Address where : tally.first)
      text += std::format(" {:#x}", where);
    text += tally.count > tally.first.size() ? " ...)" : ")";
  }
  return text;
}

} // namespace uncache::extract
