#pragma once

#include "dsc/cache.h"
#include "tests/common/corpus.h"

#include <cstring>
#include <map>
#include <string>

namespace uncache::test {

/// A sample cache in memory, for tests that give it what real caches have and the samples lack.
/// The test program must link uncache::dsc.
class EditedCache {
public:
  explicit EditedCache(const std::string& name) : corpus(name), original(corpus.main_file()) {
    for (const dsc::Subcache& file : original.files())
      files_[file.path.filename().string()] = file.bytes.text();
  }

  const Corpus corpus;
  const dsc::Cache original;

  [[nodiscard]] const macho::Image& image(std::string_view part) const {
    return *original.find_image(corpus.image(part).at("install_name").get<std::string>());
  }

  /// The content of one of the files, counted as Cache::files does.
  std::string& file(std::size_t index) { return files_.at(original.files().at(index).path.filename().string()); }

  template <typename T>
  void set_in_file(std::size_t index, std::uint64_t offset, const T& value) {
    file(index).replace(offset, sizeof value, reinterpret_cast<const char*>(&value), sizeof value);
  }

  /// At the place of a byte that was read from `original`.
  template <typename T>
  void set_at(const void* place, const T& value) {
    for (std::size_t i = 0; i < original.files().size(); ++i) {
      const ByteView bytes = original.files()[i].bytes;
      const auto offset =
          reinterpret_cast<std::uintptr_t>(place) - reinterpret_cast<std::uintptr_t>(bytes.bytes().data());
      if (offset < bytes.size())
        return set_in_file(i, offset, value);
    }
    throw Error("the place is in no file of the cache");
  }

  template <typename T>
  void set(Address address, const T& value) {
    set_at(original.find_bytes(address).bytes().data(), value);
  }

  [[nodiscard]] dsc::Cache open() const {
    return dsc::Cache(corpus.main_file(), [this](const std::filesystem::path& path) {
      return ByteView(std::as_bytes(std::span(files_.at(path.filename().string()))), "edited cache");
    });
  }

  /// Returns the main file.
  [[nodiscard]] std::string save(const std::filesystem::path& folder) const {
    std::filesystem::create_directories(folder);
    for (const auto& [name, content] : files_)
      write_file(folder / name, content);
    return (folder / original.files().front().path.filename()).string();
  }

private:
  std::map<std::string, std::string> files_;
};

} // namespace uncache::test
