#include "symbols/query/identifiers.h"

#include <algorithm>
#include <format>
#include <ranges>
#include <unordered_set>

namespace uncache::objc {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_letter(char c) { return is_digit(c) || c == '_' || c == '$' || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z'); }

std::unordered_set<std::string_view> set_of(std::string_view words) {
  std::unordered_set<std::string_view> set;
  for (const auto word : std::views::split(words, ' '))
    set.emplace(word);
  return set;
}

bool is_keyword(std::string_view text) {
  static const auto keywords =
      set_of("asm auto break case char const continue default do double else enum extern float for goto if inline int "
             "long register restrict return short signed sizeof static struct switch typedef typeof union unsigned "
             "void volatile while");
  return keywords.contains(text);
}

bool is_extension(std::string_view text) {
  static const auto extensions = set_of(
      "IBAction IBInspectable IBOutlet IB_DESIGNABLE _Alignas _Alignof _Atomic _BitInt _Bool _Complex _Float16 "
      "_Generic _Imaginary _Nonnull _Noreturn _Null_unspecified _Nullable _Pragma _Static_assert _Thread_local __asm "
      "__attribute __autoreleasing __block __bridge __complex __const __imag __inline __int128 __kindof __nonnull "
      "__nullable __real __restrict __signed __strong __thread __typeof __unsafe_unretained __volatile __weak _cdecl "
      "linux unix");
  return extensions.contains(text) || (text.size() > 4 && text.starts_with("__") && text.ends_with("__"));
}

} // namespace

bool is_selector_word(std::string_view text) {
  return !text.empty() && !is_digit(text.front()) && std::ranges::all_of(text, is_letter) && !is_extension(text);
}

bool is_identifier(std::string_view text) { return is_selector_word(text) && !is_keyword(text); }

std::string Identifiers::claim(std::string_view wanted) {
  constexpr std::size_t longest = 200; // the tags of C++ templates run to kilobytes
  std::string name;
  if (is_identifier(wanted))
    name = wanted;
  else
    for (const char c : wanted.substr(0, longest))
      if (is_letter(c) || !name.ends_with('_'))
        name += is_letter(c) ? c : '_';
  if (!is_identifier(name))
    name = std::format("_{}_0", name);
  std::size_t& uses = uses_[name];
  if (uses++ == 0)
    return name;
  while (!uses_.emplace(std::format("{}_{}", name, uses), 1).second)
    ++uses;
  return std::format("{}_{}", name, uses);
}

const std::string& Identifiers::spelling(std::string_view name) {
  const auto known = spellings_.find(name);
  return known != spellings_.end() ? known->second : spellings_.emplace(name, claim(name)).first->second;
}

} // namespace uncache::objc
