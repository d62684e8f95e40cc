#include "symbols/query/name_matcher.h"

#include "symbols/demangle.h"

#include <algorithm>
#include <array>
#include <charconv>

namespace uncache::symbols {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_word_letter(char c) { return is_digit(c) || c == '_' || c == '$' || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z'); }

/// Demanglers and people space their text differently. Only a space between two words has a meaning.
std::string without_optional_spaces(std::string_view text) {
  std::string out;
  for (std::size_t i = 0; i < text.size(); ++i)
    if (text[i] != ' ' ||
        (!out.empty() && is_word_letter(out.back()) && i + 1 < text.size() && is_word_letter(text[i + 1])))
      out += text[i];
  return out;
}

/// Words of a demangled name that the mangled one has as a code.
bool is_abbreviated(std::string_view word) {
  constexpr std::string_view words =
      " abi allocator anonymous auto basic_iostream basic_istream basic_ostream basic_string bool char char16_t "
      "char32_t char8_t char_traits clone const construction covariant decltype delete double false float for function "
      "guard in init __int128 int iostream istream lambda long name namespace new noexcept non nullptr nullptr_t "
      "operator ostream return short signed std string thunk TLS to true typeinfo unsigned variable virtual void "
      "volatile vtable VTT wchar_t wrapper ";
  return is_digit(word.front()) || words.contains(' ' + std::string(word) + ' ');
}

std::vector<std::string_view> spelled_out_words(std::string_view name) {
  std::vector<std::string_view> words;
  for (auto at = name.begin(); (at = std::find_if(at, name.end(), is_word_letter)) != name.end();) {
    const std::string_view word(at, std::find_if_not(at, name.end(), is_word_letter));
    if (!is_abbreviated(word))
      words.push_back(word);
    at += std::ssize(word);
  }
  return words;
}

/// `text` without the bracketed group that ends it, if one does.
std::string_view without_group(std::string_view text, char open, char close) {
  int depth = 0;
  for (std::size_t i = text.ends_with(close) ? text.size() : 0; i-- > 0;) {
    depth += (text[i] == close ? 1 : 0) - (text[i] == open ? 1 : 0);
    if (depth == 0)
      return text.substr(0, i);
  }
  return text;
}

/// Whether `typed` is `full`, or what is left of it without return type, outer scopes, qualifiers, parameters, template
/// arguments or ABI tag.
bool abbreviates(std::string_view typed, std::string_view full) {
  const auto is_tail_of = [&](std::string_view text) {
    return text == typed ||
           (text.ends_with(typed) && std::string_view(": *&>").contains(text[text.size() - typed.size() - 1]));
  };
  const std::size_t parameters_end = full.rfind(')') + 1;
  const bool is_function = parameters_end != 0 && full.find_first_of(":]>", parameters_end) == std::string_view::npos;
  const std::string_view unqualified = is_function ? full.substr(0, parameters_end) : full;
  const std::string_view name = without_group(unqualified, '(', ')');
  const std::string_view plain = without_group(name, '<', '>');
  const std::string_view untagged = plain.substr(0, plain.ends_with(']') ? plain.rfind("[abi:") : plain.size());
  return std::ranges::any_of(std::array{full, unqualified, name, plain, untagged}, is_tail_of);
}

} // namespace

bool is_method_name(std::string_view name) {
  return (name.starts_with("-[") || name.starts_with("+[")) && name.ends_with(']');
}

std::size_t NameMatcher::Index::outline(std::string_view key) {
  return key.empty() ? 0 : (key.size() % 256 * 256) + static_cast<unsigned char>(key.back());
}

void NameMatcher::Index::add(std::string_view key, std::size_t name) {
  outlines_[outline(key)] = true;
  names_[key].push_back(name);
}

std::span<const std::size_t> NameMatcher::Index::find(std::string_view key) const {
  const auto found = outlines_[outline(key)] ? names_.find(key) : names_.end();
  return found != names_.end() ? found->second : std::span<const std::size_t>();
}

NameMatcher::NameMatcher(std::span<const std::string_view> names) {
  for (std::size_t i = 0; i < names.size(); ++i) {
    by_text_.add(names[i], i);
    const CxxName& name = cxx_names_.emplace_back(without_optional_spaces(names[i]), spelled_out_words(names[i]));
    if (is_method_name(names[i]) || name.text.empty())
      continue;
    if (!name.words.empty())
      by_longest_word_.add(std::ranges::max(name.words, {}, &std::string_view::size), i);
    else if (std::ranges::all_of(names[i], is_word_letter))
      by_longest_word_.add(names[i], i);
    else
      wordless_.push_back(i);
  }
}

// A mangled name has each identifier after its length. Only names that have all of the typed ones are demangled.
void NameMatcher::match_cxx(std::string_view symbol, std::vector<Match>& matches) const {
  std::vector<std::size_t> candidates = wordless_;
  for (const char *at = symbol.data(), *end = at + symbol.size(); at != end; ++at)
    if (std::size_t length = 0; is_digit(*at)) {
      const char* word = std::from_chars(at, end, length).ptr;
      if (length <= static_cast<std::size_t>(end - word))
        for (const std::size_t name : by_longest_word_.find({word, length}))
          if (std::ranges::all_of(cxx_names_[name].words, [&](auto other) { return symbol.contains(other); }))
            candidates.push_back(name);
    }
  std::ranges::sort(candidates);
  candidates.erase(std::ranges::unique(candidates).begin(), candidates.end());
  const auto full = candidates.empty() ? std::nullopt : demangle(symbol).transform(without_optional_spaces);
  if (!full)
    return;
  const bool is_special = symbol.starts_with("__ZT") || symbol.starts_with("__ZG"); // `vtable for X` is not X
  for (const std::size_t name : candidates)
    if (is_special ? cxx_names_[name].text == *full : abbreviates(cxx_names_[name].text, *full))
      matches.push_back({name, Spelling::source});
}

std::vector<NameMatcher::Match> NameMatcher::match(std::string_view symbol) const {
  std::vector<Match> matches;
  const auto add = [&](std::string_view text, Spelling spelling) {
    for (const std::size_t name : by_text_.find(text))
      matches.push_back({name, spelling});
  };
  add(symbol, Spelling::exact);
  if (symbol.starts_with('_'))
    add(symbol.substr(1), Spelling::without_underscore);
  if (symbol.starts_with("__Z") && (!by_longest_word_.empty() || !wordless_.empty()))
    match_cxx(symbol, matches);
  if (const std::size_t end = is_method_name(symbol) ? symbol.find(") ") : std::string_view::npos;
      end != std::string_view::npos)
    add(std::string(symbol.substr(0, symbol.find('('))).append(symbol.substr(end + 1)), Spelling::source);
  return matches;
}

} // namespace uncache::symbols
