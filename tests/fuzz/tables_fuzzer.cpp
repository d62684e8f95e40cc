#include "dsc/slide_info.h"
#include "macho/export_trie.h"
#include "macho/file.h"
#include "tests/fuzz/attempt.h"

// The input as an export trie, as slide info that describes itself, and as a fat header.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace uncache;
  const ByteView input = fuzz::view_of(data, size);
  fuzz::attempt([&] {
    const macho::ExportTrie trie(input, 0x1000);
    trie.for_each([&](std::string_view name, const macho::Export&) { std::ignore = trie.find(name); });
  });
  for (const unsigned width : {4, 8})
    fuzz::attempt([&] {
      const dsc::SlideInfo info(input, input, 0x1000, width);
      std::vector<macho::Fixup> found;
      info.collect({0x1000, size}, found);
      for (const macho::Fixup& fixup : found)
        if (!info.pointer_at(fixup.slot))
          __builtin_trap();
    });
  fuzz::attempt([&] { return macho::choose_slice(input); });
  return 0;
}
