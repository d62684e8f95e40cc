#pragma once

#include <bitset>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace uncache::symbols {

/// Tells which of many typed names a symbol answers to, in a time that does not grow with their number.
class NameMatcher {
public:
  /// From the closest to the loosest.
  enum class Spelling : std::uint8_t { exact, without_underscore, source };
  struct Match {
    std::size_t name = 0; ///< an index into the names given
    Spelling spelling = Spelling::exact;
  };

  /// The names must outlive it.
  explicit NameMatcher(std::span<const std::string_view> names);

  [[nodiscard]] std::vector<Match> match(std::string_view symbol) const;

private:
  /// From text to names. Most text is turned away by its length and last letter, without being hashed.
  class Index {
  public:
    void add(std::string_view key, std::size_t name);
    [[nodiscard]] std::span<const std::size_t> find(std::string_view key) const;
    [[nodiscard]] bool empty() const { return names_.empty(); }

  private:
    static std::size_t outline(std::string_view key);
    std::bitset<std::size_t{256} * 256> outlines_;
    std::unordered_map<std::string_view, std::vector<std::size_t>> names_;
  };
  struct CxxName {
    std::string text;                      ///< without optional spaces
    std::vector<std::string_view> words{}; ///< those that any mangled form of it holds
  };

  void match_cxx(std::string_view symbol, std::vector<Match>& matches) const;

  Index by_text_;
  Index by_longest_word_;
  std::vector<std::size_t> wordless_; ///< such as `operator new`
  std::vector<CxxName> cxx_names_;
};

/// Whether it has the form `-[Class selector]` or `+[Class selector]`.
[[nodiscard]] bool is_method_name(std::string_view name);

} // namespace uncache::symbols
