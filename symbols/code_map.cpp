#include "symbols/code_map.h"

#include <bit>
#include <cstring>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

namespace uncache::symbols {
namespace {

constexpr std::size_t block_words = 64;
using Block = std::array<arm64::Word, block_words>;

arm64::Word word_at(const std::byte* block, std::size_t index) {
  arm64::Word word = 0;
  std::memcpy(&word, block + (4 * index), sizeof word);
  return word;
}

using Bytes [[gnu::vector_size(16)]] = std::int8_t;

// The top byte of each of 16 words, and a bit for each byte that is set. For x86, compilers make five times the
// instructions of the portable forms.
#ifdef __SSE2__
Bytes top_bytes(const std::byte* words) {
  const auto four = [&](int i) {
    return _mm_srai_epi32(_mm_loadu_si128(reinterpret_cast<const __m128i*>(words) + i), 24);
  };
  return std::bit_cast<Bytes>(_mm_packs_epi16(_mm_packs_epi32(four(0), four(1)), _mm_packs_epi32(four(2), four(3))));
}
std::uint64_t bits_of(Bytes flags) { return static_cast<unsigned>(_mm_movemask_epi8(std::bit_cast<__m128i>(flags))); }
#else
Bytes top_bytes(const std::byte* words) {
  using Words [[gnu::vector_size(64)]] = std::int32_t;
  Words all;
  std::memcpy(&all, words, sizeof all);
  return __builtin_convertvector(all >> 24, Bytes);
}
std::uint64_t bits_of(Bytes flags) {
  const auto gather = [](std::uint64_t eight) { return ((eight & 0x0101010101010101) * 0x0102040810204080) >> 56; };
  const auto [low, high] = std::bit_cast<std::array<std::uint64_t, 2>>(flags);
  return gather(low) | (gather(high) << 8);
}
#endif

/// A bit for each word of a block.
struct Masks {
  std::uint64_t branches = 0, pages = 0;
};

Masks masks_of(const std::byte* block) {
  static_assert(arm64::is_b_or_bl(0x14U << 24) && arm64::is_adrp(0x90U << 24), "the top byte tells them");
  constexpr auto page_mask = static_cast<std::int8_t>(0x9F), page = static_cast<std::int8_t>(0x90);
  Masks masks;
#pragma GCC unroll 4
  for (std::size_t i = 0; i < block_words; i += sizeof(Bytes)) {
    const Bytes tops = top_bytes(block + (4 * i));
    masks.branches |= bits_of(std::bit_cast<Bytes>((tops & 0x7C) == 0x14)) << i;
    masks.pages |= bits_of(std::bit_cast<Bytes>((tops & page_mask) == page)) << i;
  }
  return masks;
}

} // namespace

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

void CodeMap::sort_out(ByteView bytes, Address start, Range ignored, Batch& branches, Batch& pages) const {
  std::size_t branch_count = 0, page_count = 0;
  Block last;
  for (std::uint64_t offset = 0; offset < std::min(batch_size, bytes.size()); offset += sizeof(Block)) {
    const std::byte* block = &bytes.bytes()[offset];
    if (!bytes.holds(offset, sizeof(Block))) {
      last = {};
      block = static_cast<std::byte*>(std::memcpy(last.data(), block, align_down(bytes.size() - offset, 4)));
    }
    if (bytes.holds(offset + batch_size, sizeof(Block))) // the processor does not fetch ahead across pages
      for (std::uint64_t line = 0; line < sizeof(Block); line += 64)
        __builtin_prefetch(block + batch_size + line);
    const auto at = [&](std::uint64_t mask) {
      const auto index = static_cast<unsigned>(std::countr_zero(mask));
      return Batch::Found{start + offset + (4 * index), word_at(block, index)};
    };
    const Masks masks = masks_of(block);
    for (std::uint64_t mask = masks.branches; mask != 0; mask &= mask - 1) {
      const auto [site, word] = branches.found[branch_count] = at(mask);
      branch_count += ignored.contains(arm64::branch_target(word, site)) ? 0 : 1;
    }
    for (std::uint64_t mask = masks.pages; mask != 0; mask &= mask - 1) {
      const auto [site, word] = pages.found[page_count] = at(mask);
      page_count += ignored.covers({arm64::adrp_page(word, site), arm64::page_size}) ? 0 : 1;
    }
  }
  branches.count = branch_count;
  pages.count = page_count;
  if (!data_.empty())
    for (Batch* batch : {&branches, &pages})
      batch->count -= std::ranges::remove_if(std::span(batch->found).first(batch->count), [&](Batch::Found found) {
                        return is_data(found.site);
                      }).size();
}

} // namespace uncache::symbols
