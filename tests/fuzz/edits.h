#pragma once

#include "support/byte_view.h"

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <vector>

namespace uncache::fuzz {

/// A cache or a Mach-O file is too large and too sparse to be the fuzzer's input itself, so the input is a list of
/// edits to a sample. They are undone when the object goes.
class Edits {
public:
  /// `words` are the places that may change. Each edit is a choice of word, an operation, and a value.
  Edits(ByteView input, std::span<std::byte* const> words) {
    for (ByteCursor cursor(input); input.holds(cursor.offset(), 8);) {
      const auto choice = cursor.read<std::uint32_t>();
      const auto value = cursor.read<std::uint32_t>();
      std::byte* place = words[(choice >> 2) % words.size()];
      std::uint32_t old = 0;
      std::memcpy(&old, place, sizeof old);
      undo_.emplace_back(place, old);
      const std::uint32_t changed = choice % 4 == 0   ? value
                                    : choice % 4 == 1 ? old ^ (1U << value % 32)
                                    : choice % 4 == 2 ? old + (value % 64) - 32
                                                      : -(value % 2);
      std::memcpy(place, &changed, sizeof changed);
    }
  }
  Edits(const Edits&) = delete;
  Edits& operator=(const Edits&) = delete;
  ~Edits() {
    for (; !undo_.empty(); undo_.pop_back())
      std::memcpy(undo_.back().first, &undo_.back().second, sizeof(std::uint32_t));
  }

  /// Adds the words of `bytes` that are not deep inside a run of zeros.
  static void add_words(std::span<std::byte> bytes, std::vector<std::byte*>& words) {
    const ByteView view(bytes, "sample");
    for (std::size_t at = 0, zeros = 0; view.holds(at, 4); at += 4) {
      zeros = view.read<std::uint32_t>(at) == 0 ? zeros + 1 : 0;
      if (zeros < 6)
        words.push_back(&bytes[at]);
    }
  }

private:
  std::vector<std::pair<std::byte*, std::uint32_t>> undo_;
};

} // namespace uncache::fuzz
