#include "symbols/query/strings.h"

#include "symbols/literals.h"
#include "symbols/objc.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <map>
#include <utility>

namespace uncache::symbols {
namespace {

/// Several times faster than string_view::find, which stops at each occurrence of the first letter.
std::size_t find_text(std::string_view haystack, std::string_view needle, std::size_t from = 0) {
  const void* found = from < haystack.size()
                          ? ::memmem(&haystack[from], haystack.size() - from, needle.data(), needle.size())
                          : nullptr;
  return found != nullptr ? static_cast<const char*>(found) - haystack.data() : std::string_view::npos;
}

bool holds_literals(const macho::Section& section) {
  return holds_c_strings(section) && !section.name.starts_with("__objc_");
}

/// Only those that hold `required`.
void for_each_c_string(const macho::Image& image, std::string_view required, auto visit) {
  for (const macho::Section& section : image.sections) {
    const ByteView bytes = holds_literals(section) ? image.contents(section) : ByteView();
    for (std::size_t offset = 0; offset < bytes.size();) {
      const std::size_t hit = required.empty() ? offset : find_text(bytes.text(), required, offset);
      if (hit != offset && hit != std::string_view::npos)
        offset = bytes.text().rfind('\0', hit) + 1;
      const auto text = hit != std::string_view::npos ? bytes.find_c_string(offset) : std::nullopt;
      if (!text)
        break;
      if (!text->empty())
        visit(section.range.start + offset, *text);
      offset += text->size() + 1;
    }
  }
}

/// The characters of a CFString lie among its image's C strings or, as UTF-16, in __ustring.
bool may_have_cfstring(const macho::Image& image, std::string_view required) {
  const std::u16string units(required.begin(), required.end());
  const std::string_view wide(reinterpret_cast<const char*>(units.data()), 2 * units.size());
  return required.empty() || std::ranges::any_of(image.sections, [&](const macho::Section& section) {
           const bool is_wide = section.name == "__ustring";
           return (is_wide || holds_literals(section)) &&
                  find_text(image.contents(section).text(), is_wide ? wide : required) != std::string_view::npos;
         });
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
    return for_each_c_string(image, pattern.required_text(), offer);
  case StringLiteral::Kind::cfstring:
    if (!may_have_cfstring(image, pattern.required_text()))
      return;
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
