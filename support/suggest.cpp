#include "support/suggest.h"

#include <algorithm>
#include <numeric>

namespace uncache {
namespace {

char lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c + ('a' - 'A')) : c; }

/// The edit distance, ignoring the case of `name`; anything above `limit` may be given as `limit + 1`.
std::size_t edit_distance(std::string_view wanted, std::string_view name, std::size_t limit) {
  if (std::max(wanted.size(), name.size()) - std::min(wanted.size(), name.size()) > limit)
    return limit + 1;
  thread_local std::vector<std::size_t> row;
  row.resize(wanted.size() + 1);
  std::iota(row.begin(), row.end(), 0); // NOLINT(modernize-use-ranges): libc++ 20 has no ranges::iota
  for (const char letter : name) {
    std::size_t diagonal = row[0]++;
    for (std::size_t i = 1; i < row.size(); ++i) {
      const std::size_t replaced = diagonal + (wanted[i - 1] == lower(letter) ? 0 : 1);
      diagonal = std::exchange(row[i], std::min({replaced, row[i] + 1, row[i - 1] + 1}));
    }
    if (std::ranges::min(row) > limit)
      return limit + 1;
  }
  return row.back();
}

} // namespace

Suggestions::Suggestions(std::string_view wanted) : wanted_(wanted) {
  std::ranges::transform(wanted_, wanted_.begin(), lower);
}

void Suggestions::consider(std::string_view name) {
  const std::size_t limit = std::min<std::size_t>(1 + (wanted_.size() / 6), 4);
  const bool omits_underscore = name.starts_with('_') && !wanted_.starts_with('_'); // as C spells a symbol
  std::size_t distance = edit_distance(wanted_, name.substr(omits_underscore ? 1 : 0), limit);
  if (distance > limit) { // a name that holds the wanted one ranks after every near miss
    if (wanted_.size() < 3 || std::ranges::search(name, wanted_, {}, lower).empty())
      return;
    distance = limit + name.size();
  }
  std::pair entry(distance, std::string(name));
  if (!std::ranges::contains(nearest_, entry))
    nearest_.insert(std::ranges::lower_bound(nearest_, entry), std::move(entry));
  if (nearest_.size() > 3)
    nearest_.pop_back();
}

void Suggestions::merge(const Suggestions& other) {
  for (const auto& entry : other.nearest_)
    consider(entry.second);
}

std::string Suggestions::hint() const {
  std::string text;
  for (std::size_t i = 0; i < nearest_.size(); ++i)
    text += (i == 0 ? "; did you mean " : i + 1 == nearest_.size() ? " or " : ", ") + nearest_[i].second;
  return text.empty() ? text : text + "?";
}

} // namespace uncache
