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
  if (++questions_ < 4096) // one image is done before the table would have been cleared
    return find_export(library, pooled_name);
  entries_.resize(std::size_t{1} << index_bits);
  const auto name = reinterpret_cast<std::uintptr_t>(pooled_name.data());
  Entry& entry = entries_[(name * 0x9E3779B97F4A7C15) >> (64 - index_bits)];
  if (entry.name != name || entry.library != &library)
    entry = {name, &library, find_export(library, pooled_name).value_or(Definition{})};
  return entry.definition.image != nullptr ? std::optional(entry.definition) : std::nullopt;
}

} // namespace uncache::symbols
