#include "disasm/analysis.h"

#include "macho/file.h"

#include <algorithm>
#include <format>

namespace uncache::disasm {

std::string label_of(Address function, std::optional<std::string_view> name) {
  return name ? std::string(*name) : std::format("sub_{:x}", function);
}

std::string_view short_name(std::string_view image) { return image.substr(image.rfind('/') + 1); }

bool is_cut_off(const macho::Image& image) {
  const auto* file = dynamic_cast<const macho::File*>(&image.space());
  return file != nullptr && !file->has_fixups() &&
         std::ranges::any_of(image.sections, [](const macho::Section& section) { return section.is_stubs(); });
}

const std::vector<Range>& Analysis::functions() {
  if (functions_)
    return *functions_;
  std::vector<Address> starts = code_.function_starts();
  if (starts.empty())
    for (const symbols::NamedAddress& symbol : resolver_.names().all())
      starts.push_back(symbol.address);
  if (image().cpu.is_arm64())
    std::erase_if(starts, [](Address start) { return start % 4 != 0; });
  std::vector<Range> all;
  for (const macho::Section& section : image().sections)
    if (section.role == macho::Section::Role::code)
      all.append_range(split_section(section.range, starts));
  if (!std::ranges::is_sorted(all, {}, &Range::start))
    std::ranges::sort(all, {}, &Range::start);
  return functions_.emplace(std::move(all));
}

std::optional<Range> Analysis::function_at(Address address) {
  const auto next = std::ranges::upper_bound(functions(), address, {}, &Range::start);
  return next != functions().begin() && next[-1].contains(address) ? std::optional(next[-1]) : std::nullopt;
}

const symbols::Name& Analysis::callee(const Call& call) {
  static const symbols::Name unknown;
  if (call.target)
    return resolver_.name_call(*call.target);
  if (!call.slot)
    return unknown;
  const auto [entry, is_new] = slots_.try_emplace(*call.slot);
  if (is_new)
    entry->second = resolver_.name_slot(*call.slot);
  return entry->second.addend == 0 ? entry->second : unknown;
}

} // namespace uncache::disasm
