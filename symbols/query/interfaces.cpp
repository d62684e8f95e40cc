#include "symbols/query/interfaces.h"

#include "symbols/name_table.h"
#include "symbols/objc.h"
#include "symbols/query/name_matcher.h"

#include <algorithm>
#include <array>
#include <tuple>
#include <utility>

namespace uncache::objc {
namespace {

void add(Interface& to, const MethodList& list, char kind, bool is_optional = false) {
  to.has_unreadable_list |= list.place.is_unknown;
  for (const Method& method : list.methods)
    to.methods.push_back({kind, method.selector.text, method.types.text, {}, method.code, is_optional});
}

void add(Interface& to, const PropertyList& list, bool is_of_class) {
  to.has_unreadable_list |= list.place.is_unknown;
  for (const Property& property : list.properties)
    to.properties.push_back({property.name.text, property.attributes.text, is_of_class});
}

void add(Interface& to, const ProtocolList& list) {
  to.has_unreadable_list |= list.place.is_unknown;
  to.protocols = list.names;
}

Interface interface_of(const Protocol& protocol) {
  Interface result{Interface::Kind::protocol, protocol.address, protocol.name.text};
  add(result, protocol.protocols);
  add(result, protocol.class_properties, true);
  add(result, protocol.properties, false);
  for (std::size_t i = 0; i < protocol.methods.size(); ++i)
    add(result, protocol.methods[i], i % 2 == 0 ? '-' : '+', i >= 2);
  for (std::size_t i = 0; i < protocol.extended_types.size(); ++i)
    result.methods[i].extended_types = protocol.extended_types[i].text;
  return result;
}

Interface interface_of(const Class& cls) {
  Interface result{.kind = Interface::Kind::cls,
                   .address = cls.instance.address,
                   .name = cls.instance.name.text,
                   .superclass = cls.superclass,
                   .is_root = cls.is_root,
                   .instance_size = cls.instance.instance_size};
  add(result, cls.instance.protocols);
  for (const Ivar& ivar : cls.instance.ivars)
    result.ivars.push_back({ivar.name.text, ivar.type.text, ivar.offset, ivar.size});
  add(result, cls.meta.properties, true);
  add(result, cls.instance.properties, false);
  add(result, cls.meta.methods, '+');
  add(result, cls.instance.methods, '-');
  return result;
}

Interface interface_of(const Category& category) {
  Interface result{Interface::Kind::category, category.address, category.class_name, category.name.text};
  add(result, category.protocols);
  add(result, category.class_properties, true);
  add(result, category.properties, false);
  add(result, category.class_methods, '+');
  add(result, category.instance_methods, '-');
  return result;
}

/// Fills in lost names from the symbol table, which is read only if one is lost.
class SymbolNames {
public:
  explicit SymbolNames(const macho::Image& image) : image_(&image) {}

  void restore(Interface& interface) const {
    if (!interface.name || (interface.kind == Interface::Kind::category && !interface.category))
      restore_name(interface);
    for (Interface::Method& method : interface.methods)
      if (!method.selector && method.address && interface.name)
        method.selector = sole(*method.address, [&](std::string_view symbol) {
          return selector_in(symbol, method.kind, *interface.name);
        });
  }

private:
  static Interface::Name after(std::string_view prefix, std::string_view symbol) {
    return symbol.starts_with(prefix) ? Interface::Name(symbol.substr(prefix.size())) : std::nullopt;
  }

  static Interface::Name selector_in(std::string_view symbol, char kind, std::string_view cls) {
    const bool fits = symbols::is_method_name(symbol) && symbol[0] == kind && symbol.contains(' ') &&
                      symbol.substr(2, symbol.find_first_of(" (") - 2) == cls;
    return fits ? Interface::Name(symbol.substr(0, symbol.size() - 1).substr(symbol.find(' ') + 1)) : std::nullopt;
  }

  void restore_name(Interface& interface) const {
    constexpr std::array prefixes{"__OBJC_PROTOCOL_$_", "_OBJC_CLASS_$_", "__OBJC_$_CATEGORY_"};
    const Interface::Name name = sole(interface.address, [&](std::string_view symbol) {
      return after(prefixes[std::to_underlying(interface.kind)], symbol);
    });
    if (interface.kind != Interface::Kind::category) {
      interface.name = name;
    } else if (const std::size_t split = name ? name->find("_$_") : std::string_view::npos;
               split != std::string_view::npos) {
      interface.name = interface.name.value_or(name->substr(0, split));
      interface.category = interface.category.value_or(name->substr(split + 3));
    }
  }

  Interface::Name sole(Address address, auto extract) const {
    const auto& sorted = symbols_.get([&] {
      std::vector<macho::Symbol> all;
      symbols::for_each_defined_symbol(*image_, [&](const macho::Symbol& symbol) { all.push_back(symbol); });
      std::ranges::sort(all, {}, &macho::Symbol::value);
      return all;
    });
    constexpr std::size_t most_aliases = 64;
    const auto aliases = std::ranges::equal_range(sorted, address, {}, &macho::Symbol::value);
    if (aliases.size() > most_aliases)
      return std::nullopt;
    Interface::Name found;
    for (const macho::Symbol& symbol : aliases)
      if (const Interface::Name name = extract(symbol.name); name && std::exchange(found, name).value_or(*name) != name)
        return std::nullopt;
    return found;
  }

  const macho::Image* image_;
  Lazy<std::vector<macho::Symbol>> symbols_;
};

} // namespace

std::string_view to_string(Interface::Kind kind) {
  return std::array{"protocol", "class", "category"}[std::to_underlying(kind)];
}

std::vector<Interface> read_interfaces(const macho::Image& image) {
  Reader reader(image);
  std::vector<Interface> all;
  const auto add_all = [&](const auto& items) {
    for (const auto& item : items)
      all.push_back(interface_of(item));
  };
  add_all(reader.protocols());
  add_all(reader.classes());
  add_all(reader.categories());

  const SymbolNames names(image);
  for (Interface& interface : all) {
    names.restore(interface);
    std::ranges::stable_sort(interface.methods, {}, [](const Interface::Method& method) {
      return std::tuple(method.is_optional, method.kind, !method.selector, method.selector);
    });
  }
  return all;
}

} // namespace uncache::objc
