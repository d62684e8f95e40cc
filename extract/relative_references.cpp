#include "extract/passes.h"

#include "macho/unwind_info.h"

#include <algorithm>

namespace uncache::extract {
namespace {

void restore_personalities(Dylib& dylib, Got& got) {
  for (const auto& [field, slot] : macho::personality_slots(dylib.source)) {
    if (dylib.source.contains(slot))
      continue;
    if (const auto own = got.replace_shared(slot, field))
      dylib.patches.emplace_back(field, *own, Patch::Kind::image_offset);
    else
      dylib.losses.add(Loss::reference, field);
  }
}

/// How the distances in one kind of section are found. None of these formats has to be parsed: a distance that lands
/// exactly on a shared slot which holds one of the image's own imports is no accident.
struct Layout {
  unsigned step = 4;
  std::uint64_t flag_bits = 0;   ///< Swift keeps flags in the low two bits
  bool only_swift_names = false; ///< for a section that may also hold any constants
};

std::optional<Layout> layout_of(const macho::Section& section, bool has_swift) {
  const std::string_view name = section.name;
  if (name == "__gcc_except_tab")
    return Layout{};
  if (name == "__eh_frame" || name == "__swift5_typeref") // the latter has them inside mangled names
    return Layout{.step = 1};
  if ((name.starts_with("__swift5_") && name != "__swift5_reflstr") || name == "__constg_swiftt")
    return Layout{.flag_bits = 3};
  if (has_swift && name == "__const" && section.segment == "__TEXT") // conformances and key paths
    return Layout{.flag_bits = 3, .only_swift_names = true};
  return std::nullopt;
}

bool is_swift_name(std::string_view symbol) {
  return symbol.starts_with("_$s") || symbol.starts_with("_$S") || symbol.starts_with("_OBJC_CLASS_$_") ||
         symbol.starts_with("_swift_");
}

void restore_distances(Dylib& dylib, Got& got, const macho::Section& section, const Layout& layout) {
  const ByteView bytes = dylib.source.contents(section);
  for (std::uint64_t at = align_up(section.range.start, layout.step) - section.range.start; bytes.holds(at, 4);
       at += layout.step) {
    const Address field = section.range.start + at;
    const Address target = field + bytes.read<std::int32_t>(at);
    const Address slot = target & ~layout.flag_bits;
    if (!got.is_shared_slot(slot))
      continue;
    const auto content = got.content_of_shared(slot);
    if (!content || (layout.only_swift_names &&
                     (content->is_bind() ? !is_swift_name(dylib.binds[content->bind].symbol) : target == slot)))
      continue;
    dylib.patches.emplace_back(field, *got.replace_shared(slot, field) + (target - slot), Patch::Kind::relative);
    at += 4 - layout.step;
  }
}

} // namespace

void restore_relative_references(Dylib& dylib, Got& got) {
  restore_personalities(dylib, got);
  const bool has_swift = std::ranges::any_of(
      dylib.source.sections, [](const macho::Section& section) { return section.name.starts_with("__swift5_"); });
  for (const macho::Section& section : dylib.source.sections)
    if (const auto layout = layout_of(section, has_swift))
      restore_distances(dylib, got, section, *layout);
}

} // namespace uncache::extract
