#include "disasm/references.h"
#include "dsc/locate.h"
#include "extract/extractor.h"
#include "macho/file.h"
#include "macho/lazy_libraries.h"
#include "support/mapped_file.h"
#include "symbols/literals.h"
#include "symbols/objc.h"
#include "symbols/resolver.h"
#include "tests/fuzz/attempt.h"
#include "tests/fuzz/edits.h"

#include <deque>
#include <filesystem>
#include <ranges>

// Edits a sample file, then reads its load commands, fixups, symbols, Objective-C metadata and code.
namespace {
using namespace uncache;

struct Sample {
  std::vector<std::byte> bytes;
  std::vector<std::byte*> words{};
};

std::deque<Sample> load_samples() {
  std::deque<Sample> samples;
  for (const char* cache : {"macos-arm64e", "macos-x86_64", "watchos-arm64_32"})
    for (const auto& entry : std::filesystem::recursive_directory_iterator(std::filesystem::path(UNCACHE_SAMPLES) /
                                                                           "caches" / cache / "inputs"))
      if (const auto name = entry.path().filename();
          entry.is_regular_file() && (name == "PowerMetrics" || name == "libedgecases.dylib")) {
        samples.emplace_back(std::ranges::to<std::vector>(MappedFile(entry.path()).view().bytes()));
      }

  // Only what is extracted for 32 bits has fixup opcodes.
  const dsc::Cache cache(dsc::locate_cache(std::filesystem::path(UNCACHE_SAMPLES) / "caches/watchos-arm64_32"));
  extract::Extractor extractor(cache);
  const extract::ExtractedImage image = extractor.extract(*cache.index_of("/usr/lib/libedgecases.dylib"));
  samples.emplace_back(std::ranges::to<std::vector>(image.segments)).bytes.append_range(image.linkedit.bytes());

  for (Sample& sample : samples)
    fuzz::Edits::add_words(sample.bytes, sample.words);
  return samples;
}

void read_code(const macho::Image& image) {
  symbols::Resolver resolver(image);
  for (const disasm::Reference& reference : disasm::find_references(resolver.names().code())) {
    resolver.name_call(reference.target);
    resolver.name_slot(reference.target);
    std::ignore = resolver.names().enclosing(reference.site);
    std::ignore = symbols::read_cfstring(image.space(), reference.target);
    std::ignore = symbols::read_c_string(image.space(), reference.target);
  }
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static std::deque<Sample> samples = load_samples();
  if (size < 1)
    return 0;
  Sample& sample = samples[data[0] % samples.size()];
  const fuzz::Edits edits(fuzz::view_of(data, size).from(1), sample.words);
  fuzz::attempt([&] {
    const macho::File file(macho::choose_slice({sample.bytes, "sample"}).bytes, "sample");
    fuzz::attempt([&] { return file.fixups(); });
    fuzz::attempt([&] { return macho::lazy_libraries(file.image()); });
    fuzz::attempt([&] { return objc::Reader(file.image()).classes(); });
    fuzz::attempt([&] { return objc::Reader(file.image()).categories(); });
    fuzz::attempt([&] { return objc::Reader(file.image()).protocols(); });
    read_code(file.image());
  });
  return 0;
}
