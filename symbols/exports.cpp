#include "symbols/exports.h"

#include "support/error.h"

namespace uncache::symbols {
namespace {

constexpr int deepest = 32;          // real chains of re-exports have up to 4 links
constexpr int most_libraries = 4096; // the largest umbrellas re-export about 100

std::optional<Definition> search(const macho::Image& library, std::string_view name, int depth, int& visits) {
  if (depth > deepest || ++visits > most_libraries)
    throw Error("the re-exports of {} form a cycle", library.name());
  if (const auto found = library.exports().find(name)) {
    if (found->kind != macho::Export::Kind::reexport)
      return Definition{&library, found->address};
    const macho::Image* source = library.dependency(found->ordinal - 1);
    const std::string_view there = found->imported_name.empty() ? name : found->imported_name;
    return source != nullptr ? search(*source, there, depth + 1, visits) : std::nullopt;
  }
  for (std::size_t i = 0; i < library.dependencies.size(); ++i)
    if (const macho::Image* part = library.dependencies[i].reexported ? library.dependency(i) : nullptr)
      if (const auto found = search(*part, name, depth + 1, visits))
        return found;
  return std::nullopt;
}

} // namespace

std::optional<Definition> find_export(const macho::Image& library, std::string_view name) {
  int visits = 0;
  return search(library, name, 0, visits);
}

std::optional<Definition> ExportMemo::find(const macho::Image& library, std::string_view pooled_name) {
  const char* name = std::to_address(pooled_name.begin());
  auto& entries = buckets_[index_of(pooled_name)].entries;
  for (const Entry& entry : entries)
    if (entry.library.load(std::memory_order_acquire) == &library && entry.name == name)
      return entry.definition.image != nullptr ? std::optional(entry.definition) : std::nullopt;
  const std::optional<Definition> found = find_export(library, pooled_name);
  for (Entry& entry : entries)
    if (const char* none = nullptr; entry.name == none && entry.name.compare_exchange_strong(none, name)) {
      entry.definition = found.value_or(Definition{});
      entry.library.store(&library, std::memory_order_release);
      break;
    }
  return found;
}

} // namespace uncache::symbols
