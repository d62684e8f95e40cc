#include "symbols/query/diff.h"

#include "dsc/image_search.h"
#include "symbols/query/facts.h"
#include "symbols/query/scope.h"

#include <algorithm>
#include <array>
#include <set>
#include <span>
#include <tuple>
#include <utility>

namespace uncache::symbols {
namespace {

using Change = Difference::Change;

auto subject_of(const Fact& fact) { return std::tie(fact.kind, fact.name); }

/// Leaves on each side, sorted, what the other lacks. Most facts are on both, and sorting those by hash is far quicker.
void drop_common(std::vector<Fact>& before, std::vector<Fact>& after) {
  using Keyed = std::pair<std::size_t, Fact*>;
  const auto less = [](Keyed a, Keyed b) { return a.first != b.first ? a.first < b.first : *a.second < *b.second; };
  const auto keyed = [&](std::vector<Fact>& facts) {
    std::vector<Keyed> keys;
    keys.reserve(facts.size());
    for (Fact& fact : facts)
      keys.emplace_back(std::hash<std::string>()(fact.name), &fact);
    std::ranges::sort(keys, less);
    keys.erase(std::ranges::unique(keys, [](Keyed a, Keyed b) { return a.first == b.first && *a.second == *b.second; })
                   .begin(),
               keys.end());
    return keys;
  };
  const auto only_in = [&](const std::vector<Keyed>& these, const std::vector<Keyed>& others) {
    std::vector<Keyed> keys;
    std::ranges::set_difference(these, others, std::back_inserter(keys), less);
    std::vector<Fact> facts;
    facts.reserve(keys.size());
    for (const Keyed& key : keys)
      facts.push_back(*key.second);
    std::ranges::sort(facts);
    return facts;
  };
  const std::vector<Keyed> old_keys = keyed(before);
  const std::vector<Keyed> new_keys = keyed(after);
  std::tie(before, after) = std::pair(only_in(old_keys, new_keys), only_in(new_keys, old_keys));
}

/// Takes the first fact off, and those with the same name: static functions of several source files may share one.
std::string take_details(std::span<const Fact>& facts) {
  const Fact& first = facts.front();
  std::string details = first.detail;
  for (facts = facts.subspan(1); !facts.empty() && subject_of(facts.front()) == subject_of(first);
       facts = facts.subspan(1))
    details += "; " + facts.front().detail;
  return details;
}

std::vector<Difference> compare_facts(std::span<const Fact> before, std::span<const Fact> after) {
  std::vector<Difference> differences;
  while (!before.empty() || !after.empty()) {
    const bool was = after.empty() || (!before.empty() && subject_of(before.front()) <= subject_of(after.front()));
    const bool is = before.empty() || (!after.empty() && subject_of(after.front()) <= subject_of(before.front()));
    const Fact& fact = was ? before.front() : after.front();
    std::string old_detail = was ? take_details(before) : "";
    std::string new_detail = is ? take_details(after) : "";
    if (was != is || old_detail != new_detail)
      differences.push_back({was == is ? Change::changed
                             : was     ? Change::removed
                                       : Change::added,
                             fact.kind, fact.name, std::move(old_detail), std::move(new_detail)});
  }
  return differences;
}

std::optional<std::size_t> try_image_named(const dsc::Cache& cache, std::string_view name) {
  try {
    return dsc::image_named(cache, name);
  } catch (const Error&) {
    return std::nullopt;
  }
}

const macho::Image* image_if(const dsc::Cache& cache, std::optional<std::size_t> index, std::string_view version) {
  return in_context(version, [&] { return index ? &cache.image(*index) : nullptr; });
}

} // namespace

std::string_view to_string(Change change) {
  return std::array{"added", "removed", "changed"}[std::to_underlying(change)];
}

std::vector<Difference> compare_images(const macho::Image* old_image, const macho::Image* new_image) {
  if (old_image == nullptr || new_image == nullptr)
    return {{old_image == nullptr ? Change::added : Change::removed, "image"}};
  const FactOptions options = comparable_facts(*old_image, *new_image);
  std::vector<Fact> before = in_context("old version", [&] { return facts_of(*old_image, options); });
  std::vector<Fact> after = in_context("new version", [&] { return facts_of(*new_image, options); });
  drop_common(before, after);
  return compare_facts(before, after);
}

std::vector<std::string> compare_caches(const dsc::Cache& old_cache, const dsc::Cache& new_cache,
                                        const DifferenceVisitor& take) {
  // A library that moved keeps its old path as an alias, and is still the same library.
  std::vector<std::optional<std::size_t>> predecessors(new_cache.entries().size());
  std::vector<std::string_view> removed;
  for (std::size_t i = 0; i < new_cache.entries().size(); ++i)
    predecessors[i] = old_cache.index_of(new_cache.entries()[i].path);
  const std::set<std::optional<std::size_t>> kept(predecessors.begin(), predecessors.end());
  for (std::size_t i = 0; i < old_cache.entries().size(); ++i) {
    const auto successor = new_cache.index_of(old_cache.entries()[i].path);
    if (successor && !predecessors[*successor])
      predecessors[*successor] = i;
    else if (!kept.contains(i))
      removed.push_back(old_cache.entries()[i].path);
  }

  Scope scope(new_cache);
  scope.for_each(
      [&](const macho::Image& image) {
        const auto predecessor = predecessors[*new_cache.index_of(image.name())];
        return std::pair(image.name(), compare_images(image_if(old_cache, predecessor, "old version"), &image));
      },
      [&](const auto& result) { take(result.first, result.second); });
  for (const std::string_view path : removed)
    take(path, {{Change::removed, "image"}});
  return scope.faults();
}

void compare_named_image(const dsc::Cache& old_cache, const dsc::Cache& new_cache, std::string_view name,
                         const DifferenceVisitor& take) {
  std::optional<std::size_t> before = try_image_named(old_cache, name);
  std::optional<std::size_t> after = before ? try_image_named(new_cache, name) : dsc::image_named(new_cache, name);
  const std::string_view path = after ? new_cache.entries()[*after].path : old_cache.entries()[*before].path;
  // A short name may be ambiguous in one cache only.
  before = before.or_else([&] { return old_cache.index_of(path); });
  after = after.or_else([&] { return new_cache.index_of(path); });
  take(path, in_context(path, [&] {
         return compare_images(image_if(old_cache, before, "old version"), image_if(new_cache, after, "new version"));
       }));
}

} // namespace uncache::symbols
