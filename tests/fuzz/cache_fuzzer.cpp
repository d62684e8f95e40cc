#include "dsc/locate.h"
#include "extract/extractor.h"
#include "symbols/name_table.h"
#include "tests/fuzz/attempt.h"
#include "tests/fuzz/edits.h"

#include <deque>
#include <filesystem>
#include <map>
#include <ranges>

// Edits a sample cache, on the heap so that AddressSanitizer sees overruns, then reads and extracts an image.
namespace {
using namespace uncache;

struct Sample {
  std::filesystem::path main;
  std::map<std::filesystem::path, std::vector<std::byte>> files{};
  std::vector<std::byte*> words{};
};

std::deque<Sample> load_samples() {
  std::deque<Sample> samples;
  for (const char* name : {"macos27-arm64e", "ios-arm64e", "ios14-arm64e", "ios15-arm64", "macos-x86_64",
                           "watchos-arm64_32", "iossim-arm64"}) {
    Sample& sample = samples.emplace_back(dsc::locate_cache(std::filesystem::path(UNCACHE_SAMPLES) / "caches" / name));
    for (const dsc::Cache cache(sample.main); const dsc::Subcache& file : cache.files())
      fuzz::Edits::add_words(sample.files[file.path] = std::ranges::to<std::vector>(file.bytes.bytes()), sample.words);
  }
  return samples;
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static std::deque<Sample> samples = load_samples();
  if (size < 2)
    return 0;
  Sample& sample = samples[data[0] % samples.size()];
  const fuzz::Edits edits(fuzz::view_of(data, size).from(2), sample.words);
  fuzz::attempt([&] {
    const dsc::Cache cache(sample.main, [&](const std::filesystem::path& path) {
      if (!sample.files.contains(path))
        throw Error("no such file");
      return ByteView(sample.files[path], "sample");
    });
    if (cache.entries().empty())
      return;
    // The last images are the ones with classes, C++ and imports.
    const std::size_t index = cache.entries().size() - 1 - (data[1] % 8 % cache.entries().size());
    fuzz::attempt([&] { return cache.aliases(); });
    fuzz::attempt([&] { return symbols::NameTable(cache.image(index)).all(); });
    std::ignore = extract::Extractor(cache).extract(index);
  });
  return 0;
}
