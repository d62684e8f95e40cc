#include "symbols/query/strings.h"

#include "symbols/literals.h"
#include "symbols/objc.h"

#include <array>
#include <map>

namespace uncache::symbols {
namespace {

void for_each_c_string(const macho::Image& image, auto visit) {
  for (const macho::Section& section : image.sections) {
    if (!holds_c_strings(section) || section.name.starts_with("__objc_"))
      continue;
    const ByteView bytes = image.contents(section);
    for (std::uint64_t offset = 0; const auto text = bytes.find_c_string(offset); offset += text->size() + 1)
      if (!text->empty())
        visit(section.range.start + offset, *text);
  }
}

void for_each_entry(const macho::Image& image, std::string_view section_name, std::uint64_t entry_size, auto visit) {
  for (const macho::Section& section : image.sections)
    if (section.name == section_name)
      for (std::uint64_t i = 0, count = image.contents(section).size() / entry_size; i < count; ++i)
        visit(section.range.start + (i * entry_size));
}

std::map<Address, std::string_view> selectors_of(const macho::Image& image) {
  std::map<Address, std::string_view> selectors;
  const auto add = [&](const objc::Text& selector) {
    if (selector.text)
      selectors.emplace(*selector.address, *selector.text);
  };
  const auto add_methods = [&](const objc::MethodList& list) {
    for (const objc::Method& method : list.methods)
      add(method.selector);
  };
  objc::Reader reader(image);
  for_each_entry(image, "__objc_selrefs", image.cpu.pointer_size(), [&](Address slot) { add(reader.text_at(slot)); });
  for (const objc::Class& cls : reader.classes()) {
    add_methods(cls.instance.methods);
    add_methods(cls.meta.methods);
  }
  for (const objc::Category& category : reader.categories()) {
    add_methods(category.instance_methods);
    add_methods(category.class_methods);
  }
  return selectors;
}

} // namespace

std::string_view to_string(StringLiteral::Kind kind) {
  return std::array{"cstring", "cfstring", "selector"}[std::to_underlying(kind)];
}

void for_each_string(const macho::Image& image, StringLiteral::Kind kind, const Pattern& pattern,
                     const std::function<void(const StringLiteral&)>& visit) {
  const auto offer = [&](Address address, std::string_view text) {
    if (pattern.matches(text))
      visit({kind, address, text});
  };
  switch (kind) {
  case StringLiteral::Kind::cstring:
    return for_each_c_string(image, offer);
  case StringLiteral::Kind::cfstring:
    return for_each_entry(image, "__cfstring", cfstring_size(image.cpu), [&](Address address) {
      if (const auto text = read_cfstring(image.space(), address))
        offer(address, *text);
    });
  case StringLiteral::Kind::selector:
    for (const auto& [address, text] : selectors_of(image))
      offer(address, text);
  }
}

} // namespace uncache::symbols
