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
  auto kept = dylib.pointers.begin();
  for (macho::Fixup fixup : dylib.pointers) {
    macho::Pointer& pointer = fixup.pointer;
    if (pointer.is_null()) {
      dylib.set_plain(fixup.slot, 0);
      continue;
    }
    if (!pointer.is_bind() && !dylib.is_inside(pointer.target)) {
      const auto named = rebind(dylib, binder, strings, fixup);
      if (!named) {
        dylib.set_plain(fixup.slot, pointer.target | (std::uint64_t{pointer.top_byte} << 56));
        dylib.losses.add(Loss::pointer, fixup.slot);
        continue;
      }
      pointer = *named;
    }
    *kept++ = fixup;
  }
  dylib.pointers.erase(kept, dylib.pointers.end());
}

} // namespace uncache::extract
