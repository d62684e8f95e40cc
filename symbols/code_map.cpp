#include "symbols/code_map.h"

#include <array>
#include <cstring>

namespace uncache::symbols {

std::optional<Range> CodeMap::function_at(Address address) const {
  const macho::Section* section = image_->section_at(address);
  const std::vector<Address>& starts = function_starts();
  const auto next = std::ranges::upper_bound(starts, address);
  if (section == nullptr || next == starts.begin() || !section->range.contains(next[-1]))
    return std::nullopt;
  const Address end = next == starts.end() ? section->range.end() : std::min(*next, section->range.end());
  return Range{next[-1], end - next[-1]};
}

bool CodeMap::is_data(Address address) const {
  const auto next = std::ranges::upper_bound(data_, address, {}, &Range::start);
  return next != data_.begin() && next[-1].contains(address);
}

std::uint64_t CodeMap::branches_and_pages(ByteView bytes) {
  constexpr std::size_t count = block_size / sizeof(arm64::Word);
  std::array<arm64::Word, count> last_block;
  const std::byte* words = bytes.bytes().data();
  if (bytes.size() < block_size) {
    last_block = {};
    words = static_cast<std::byte*>(std::memcpy(last_block.data(), words, align_down(bytes.size(), 4)));
  }
  for (std::uint64_t line = 0; line < block_size; line += 64) // the processor does not fetch ahead across pages
    bytes.prefetch((8 * block_size) + line);
  std::array<std::uint8_t, count> hits{};
  for (std::size_t i = 0; i < count; ++i) { // vectorised
    arm64::Word word = 0;
    std::memcpy(&word, words + (4 * i), sizeof word);
    hits[i] = static_cast<std::uint8_t>(static_cast<unsigned>(arm64::is_b_or_bl(word)) |
                                        static_cast<unsigned>(arm64::is_adrp(word)));
  }
  std::uint64_t mask = 0;
  for (unsigned i = 0; const std::uint64_t eight : std::bit_cast<std::array<std::uint64_t, count / 8>>(hits))
    mask |= (eight * 0x0102040810204080) >> 56 << (8 * i++); // gathers the low bit of each byte
  return mask;
}

} // namespace uncache::symbols
