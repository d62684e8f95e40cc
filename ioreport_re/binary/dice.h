#pragma once

#include <cstdint>
#include <initializer_list>
#include <random>
#include <string_view>
#include <vector>

namespace ioreport::binary {

/// Seeded choices. The standard's distributions differ between libraries, so none is used.
class Dice {
public:
  /// Each name gets a sequence of its own.
  Dice(std::uint64_t seed, std::string_view name) {
    std::vector<std::uint64_t> words{seed, seed >> 32};
    words.append_range(name);
    std::seed_seq sequence(words.begin(), words.end());
    engine_.seed(sequence);
  }

  std::uint64_t bits() { return engine_(); }
  std::uint64_t below(std::uint64_t limit) { return bits() % limit; }
  bool one_in(std::uint64_t times) { return below(times) == 0; }

  template <typename T>
  T pick(std::initializer_list<T> choices) {
    return std::data(choices)[below(choices.size())];
  }

private:
  std::mt19937_64 engine_;
};

} // namespace ioreport::binary
