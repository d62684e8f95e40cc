#include "extract/passes.h"

#include "symbols/literals.h"

namespace uncache::extract {
namespace {

std::optional<macho::Pointer> rebind(Dylib& dylib, Binder& binder, ObjcStrings& strings, const macho::Fixup& fixup) {
  macho::Pointer pointer = fixup.pointer;
  const symbols::Import* import = dylib.imports.at(pointer.target);
  if (import == nullptr && symbols::read_pooled_string(dylib.cache, pointer.target)) {
    pointer.target = strings.own_copy(pointer.target, Added::selector_names).value_or(0);
    return pointer;
  }
  // In a GOT, the indirect symbol table may tell which of several names it was, or name what nothing else does.
  if (import == nullptr || import->has_alias)
    if (const auto match = dylib.resolver.match(fixup.slot, {pointer.target, fixup.slot});
        match.import != nullptr && match.is_certain)
      return binder.bind(*match.import, pointer.signing);
  return binder.for_pointer(pointer);
}

} // namespace

void bind_pointers(Dylib& dylib, Binder& binder, ObjcStrings& strings) {
  bool has_lost = false;
  Range own; // the segment that the last rebase led to
  for (macho::Fixup& fixup : dylib.pointers) {
    macho::Pointer& pointer = fixup.pointer;
    if (own.contains(pointer.target) || pointer.is_bind() || Annex::is_provisional(pointer.target))
      continue;
    if (const macho::Segment* segment = pointer.is_null() ? nullptr : dylib.source.segment_at(pointer.target)) {
      own = segment->range;
    } else if (const auto named = pointer.is_null() ? std::nullopt : rebind(dylib, binder, strings, fixup)) {
      pointer = *named;
    } else {
      dylib.set_plain(fixup.slot, pointer.target | (std::uint64_t{pointer.top_byte} << 56));
      if (!pointer.is_null())
        dylib.losses.add(Loss::pointer, fixup.slot);
      pointer = {};
      has_lost = true;
    }
  }
  if (has_lost)
    std::erase_if(dylib.pointers, [](const macho::Fixup& fixup) { return fixup.pointer.is_null(); });
}

} // namespace uncache::extract
