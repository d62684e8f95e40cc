#include "extract/passes.h"

namespace uncache::extract {

// On disk a descriptor is three words: __tlv_bootstrap, 0 and an offset. The builder runs out of keys and leaves later
// images alone, so each descriptor is judged by its first word.
void restore_thread_locals(Dylib& dylib, Binder& binder) {
  const std::uint64_t width = dylib.source.cpu.pointer_size();
  for (const macho::Section& section : dylib.source.sections) {
    const symbols::Import* bootstrap =
        section.type() == macho::s_thread_local_variables ? dylib.imports.by_name("__tlv_bootstrap") : nullptr;
    if (bootstrap == nullptr)
      continue;
    const ByteView bytes = dylib.source.contents(section);
    for (std::uint64_t at = 0; bytes.holds(at, 3 * width); at += 3 * width) {
      const Address descriptor = section.range.start + at;
      macho::Pointer* function = dylib.pointer_at(descriptor);
      if (function == nullptr || dylib.imports.at(function->target) != nullptr)
        continue;
      *function = binder.bind(*bootstrap, function->signing);
      dylib.set_plain(descriptor + width, 0);
      if (dylib.cache.header().has_new_thread_local_format()) // the second word then holds both key and offset
        dylib.set_plain(descriptor + (2 * width),
                        width == 8 ? bytes.read<std::uint32_t>(at + 12) : bytes.read<std::uint16_t>(at + 6));
    }
  }
}

} // namespace uncache::extract
