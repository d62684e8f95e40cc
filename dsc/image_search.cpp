#include "dsc/image_search.h"

#include "support/error.h"
#include "support/suggest.h"

#include <algorithm>
#include <cctype>
#include <fnmatch.h>

namespace uncache::dsc {
namespace {

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower)
    c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return lower;
}

std::string_view last_component(std::string_view path) { return path.substr(path.rfind('/') + 1); }

/// How well `name` fits `path`: 0 is not at all, and more is better.
int fit(std::string_view path, std::string_view name) {
  const std::string_view file = last_component(path);
  if (path.ends_with(name) &&
      (path.size() == name.size() || name.starts_with('/') || path[path.size() - name.size() - 1] == '/'))
    return 4;
  if (name.ends_with(".framework") && file == name.substr(0, name.rfind('.')) && path.contains(name))
    return 4;
  const auto is_stem_of = [&](std::string_view text) {
    return text.starts_with(name) && text.substr(name.size()).starts_with('.');
  };
  if (is_stem_of(file))
    return file.substr(name.size()) == ".dylib" ? 3 : 2; // libSystem for libSystem.B.dylib
  return file.starts_with("lib") && is_stem_of(file.substr(3)) ? 1 : 0;
}

/// The images whose paths get the highest score above 0.
std::vector<std::size_t> best_of(const auto& named, const auto& image_of, const auto& score) {
  std::vector<std::size_t> best;
  int highest = 1;
  for (const auto& item : named) {
    const int points = score(item.path);
    if (points > std::exchange(highest, std::max(highest, points)))
      best.clear();
    if (points == highest && !std::ranges::contains(best, image_of(item)))
      best.push_back(image_of(item));
  }
  return best;
}

} // namespace

std::string nearest_images(const Cache& cache, std::string_view name) {
  const auto stem = [](std::string_view path) {
    return last_component(path).substr(0, last_component(path).find('.'));
  };
  Suggestions nearest(stem(name));
  for (const ImageEntry& entry : cache.entries())
    nearest.consider(stem(entry.path));
  return nearest.hint();
}

std::size_t image_named(const Cache& cache, std::string_view name) {
  if (const auto index = name.starts_with('/') ? cache.index_of(name) : std::nullopt)
    return *index;
  const auto& entries = cache.entries();
  const auto position = [&](const ImageEntry& entry) { return static_cast<std::size_t>(&entry - entries.data()); };
  const auto exact = [&](std::string_view path) { return name.empty() ? 0 : fit(path, name); };
  const auto any_case = [lower = lower_case(name)](std::string_view path) {
    return lower.empty() ? 0 : fit(lower_case(path), lower);
  };

  std::vector<std::size_t> found = best_of(entries, position, exact);
  if (found.empty())
    found = best_of(cache.aliases(), [](const Alias& alias) { return alias.image; }, exact);
  if (found.empty())
    found = best_of(entries, position, any_case);
  if (found.size() == 1)
    return found.front();

  if (found.empty())
    throw Error("the cache has no image named {}{}", name, nearest_images(cache, name));
  constexpr std::size_t most_shown = 8;
  std::string paths;
  for (const std::size_t index : std::span(found).first(std::min(found.size(), most_shown)))
    paths += std::format("{}{}", paths.empty() ? "" : ", ", entries[index].path);
  throw Error("{} fits {} images; give more of the path: {}", name, found.size(), paths);
}

bool is_glob(std::string_view text) { return text.find_first_of("*?[") != std::string_view::npos; }

std::vector<std::size_t> images_matching(const Cache& cache, const std::string& pattern) {
  const std::string wanted = lower_case(pattern);
  const auto matches_glob = [&](const char* text) { return ::fnmatch(wanted.c_str(), text, 0) == 0; };
  std::vector<std::size_t> found;
  for (std::size_t i = 0; i < cache.entries().size(); ++i) {
    const std::string path = lower_case(cache.entries()[i].path);
    if (is_glob(pattern) ? matches_glob(path.c_str()) || matches_glob(&path[path.rfind('/') + 1])
                         : path.contains(wanted))
      found.push_back(i);
  }
  return found;
}

std::vector<std::size_t> with_dependencies(const Cache& cache, std::vector<std::size_t> images) {
  std::vector<bool> listed(cache.entries().size());
  for (const std::size_t index : images)
    listed[index] = true;
  for (std::size_t next = 0; next < images.size(); ++next)
    if (const macho::Image* image = cache.readable_image(images[next]))
      for (const macho::Dependency& dependency : image->dependencies)
        if (const auto index = cache.index_of(dependency.path); index && !listed[*index]) {
          listed[*index] = true;
          images.push_back(*index);
        }
  return images;
}

} // namespace uncache::dsc
