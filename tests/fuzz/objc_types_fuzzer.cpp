#include "symbols/query/objc_header.h"

#include <cstddef>
#include <cstdint>
#include <ranges>
#include <string_view>

// Each line serves as a type, a method's types, a property's attributes and a name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using uncache::objc::Interface;
  Interface interface{.name = "A"};
  for (const auto line : std::views::split(std::string_view(reinterpret_cast<const char*>(data), size), '\n')) {
    const std::string_view text(line);
    interface.superclass = text;
    interface.ivars.push_back({"ivar", text});
    interface.properties.push_back({"property", text});
    for (const std::string_view selector : {std::string_view("none"), std::string_view("one:"), text})
      interface.methods.push_back({'-', selector, text});
  }
  return uncache::objc::write_header({&interface, 1}).empty() ? -1 : 0;
}
