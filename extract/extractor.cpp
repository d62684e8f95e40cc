#include "extract/extractor.h"

#include "extract/layout.h"
#include "extract/linkedit.h"
#include "extract/passes.h"
#include "extract/writer.h"

namespace uncache::extract {
namespace {

void repair(Dylib& dylib) {
  Binder binder(dylib);
  ObjcStrings strings(dylib);
  restore_thread_locals(dylib, binder);
  restore_objc(dylib, strings);
  bind_pointers(dylib, binder, strings);

  // From here on, every pointer of the image is a rebase inside it or a bind.
  Got got(dylib, binder);
  StubTable stubs(dylib, binder, got, strings);
  if (dylib.source.cpu.is_arm64())
    restore_arm64_code(dylib, binder, got, stubs, strings);
  else
    restore_x86_64_code(dylib, got);
  restore_relative_references(dylib, got);
}

} // namespace

ExtractedImage Extractor::extract(std::size_t index) {
  const dsc::Cache& cache = *cache_;
  const macho::Image& image = cache.image(index);
  if (!image.cpu.is_arm64() && !image.cpu.is_x86_64())
    throw Error("{} code cannot be repaired", image.cpu.name());
  if (image.cpu.type != cache.cpu().type)
    throw Error("it is {} code in an {} cache", image.cpu.name(), cache.cpu().name());
  Dylib dylib(cache, image, memo_);
  repair(dylib);

  // Nothing may be added from here on: addresses are final.
  Layout layout = lay_out(dylib, size_of_other_commands(image));
  if (capacity_ < layout.linkedit_offset) {
    buffer_.reset();
    buffer_ = std::make_unique_for_overwrite<std::byte[]>(layout.linkedit_offset); // NOLINT(modernize-avoid-c-arrays)
    capacity_ = layout.linkedit_offset;
  }
  const std::span segments(buffer_.get(), layout.linkedit_offset);
  ByteWriter linkedit = write_image(dylib, layout, segments);
  return {segments, std::move(linkedit), dylib.losses.describe()};
}

} // namespace uncache::extract
