#include "symbols/query/objc_members.h"

#include "support/escape.h"

#include <algorithm>
#include <array>
#include <format>
#include <map>
#include <ranges>
#include <set>

namespace uncache::objc {
namespace {

using Kind = Type::Kind;
using MethodKey = std::pair<char, std::string>;

/// In quotes, so that no backslash ends the line of a comment.
std::string quoted(Interface::Name text) { return text ? c_quoted(*text) : "unknown"; }

std::string address_note(std::optional<Address> address) { return address ? std::format(" // {:#x}", *address) : ""; }

bool is_selector(std::string_view selector) {
  const auto is_part = [](const auto& part) { return part.empty() || is_selector_word(std::string_view(part)); };
  return selector.ends_with(':') ? std::ranges::all_of(std::views::split(selector, ':'), is_part)
                                 : is_selector_word(selector);
}

std::optional<std::string> in_parentheses(const Type& type, CTypes& types) {
  constexpr std::string_view codes = "nNoORV";
  constexpr std::array words{"in ", "inout ", "out ", "bycopy ", "byref ", "oneway "};
  std::string qualifiers;
  for (std::size_t i = 0; i < codes.size(); ++i)
    qualifiers += type.qualifiers.contains(codes[i]) ? words[i] : "";
  return types.declare(type).transform([&](const std::string& text) { return '(' + qualifiers + text + ')'; });
}

// A vector type has no code at all, so the number of types may not fit the selector.
std::optional<std::string> declare_method(const Interface::Method& method, Interface::Name encoding, CTypes& types) {
  const std::string_view selector = method.selector.value_or("");
  const auto decoded = encoding && is_selector(selector) ? decode_method_types(*encoding) : std::nullopt;
  if (!decoded || std::ssize(*decoded) != 3 + std::ranges::count(selector, ':') || (*decoded)[2].name != "SEL" ||
      decoded->front().kind == Kind::array)
    return std::nullopt;
  const auto result = in_parentheses(decoded->front(), types);
  if (!result)
    return std::nullopt;
  std::string text = std::format("{} {}{}", method.kind, *result, decoded->size() == 3 ? selector : "");
  for (std::size_t i = 3, start = 0; i < decoded->size(); ++i) {
    const auto parameter = (*decoded)[i].is_void() ? std::nullopt : in_parentheses((*decoded)[i], types);
    if (!parameter)
      return std::nullopt;
    const std::size_t end = selector.find(':', start) + 1;
    text += std::format("{}{}{}arg{}", i == 3 ? "" : " ", selector.substr(start, end - start), *parameter, i - 2);
    start = end;
  }
  return text + ';';
}

std::string method_comment(const Interface::Method& method) {
  const bool is_plain = method.selector && is_selector(*method.selector);
  return std::format("// {} {}{}", method.kind, is_plain ? std::string(*method.selector) : quoted(method.selector),
                     method.types ? ", types " + quoted(method.types) : "");
}

std::string setter_of(std::string_view property, const PropertyAttributes& attributes) {
  if (!attributes.setter.empty())
    return std::string(attributes.setter);
  std::string setter = std::format("set{}:", property);
  if (setter[3] >= 'a' && setter[3] <= 'z')
    setter[3] = static_cast<char>(setter[3] - 'a' + 'A');
  return setter;
}

std::optional<std::string> declare_property(const Interface::Property& property, const PropertyAttributes& attributes,
                                            CTypes& types) {
  const auto type = decode_type(attributes.type);
  const std::string_view setter = attributes.setter;
  const bool accessors_fit =
      (attributes.getter.empty() || is_selector_word(attributes.getter)) &&
      (setter.empty() || (setter.ends_with(':') && is_selector_word(setter.substr(0, setter.size() - 1))));
  if (!type || type->kind == Kind::array || type->kind == Kind::bit_field || !accessors_fit ||
      !is_identifier(property.name.value_or("")))
    return std::nullopt;
  const bool is_object = type->kind == Kind::object || type->kind == Kind::block || type->name == "Class";
  std::string list;
  const auto add = [&](bool applies, std::string_view word, std::string_view value = "") {
    if (applies)
      list += std::format("{}{}{}", list.empty() ? " (" : ", ", word, value);
  };
  add(property.is_of_class, "class");
  add(attributes.is_readonly, "readonly");
  add(!attributes.ownership.empty() && is_object && !type->is_record(), attributes.ownership);
  add(attributes.is_nonatomic, "nonatomic");
  add(!attributes.getter.empty(), "getter=", attributes.getter);
  add(!setter.empty() && !attributes.is_readonly, "setter=", setter);
  return types.declare_field(*type, std::string(*property.name)).transform([&](const std::string& text) {
    return std::format("@property{}{} {};", list, list.empty() ? "" : ")", text);
  });
}

class MemberWriter {
public:
  MemberWriter(const Interface& interface, CTypes& types) : interface_(&interface), types_(&types) {
    for (const Interface::Method& method : interface.methods)
      if (method.selector)
        methods_.emplace(MethodKey(method.kind, *method.selector), &method);
  }

  std::string write() {
    for (const Interface::Property& property : interface_->properties)
      write_property(property);
    for (const Interface::Method& method : interface_->methods)
      if (!accessors_.contains(&method))
        write_method(method);
    return required_ + (optional_.empty() ? "" : "@optional\n") + optional_;
  }

private:
  /// Marks it as declared, and returns the method that implements it, if any.
  const Interface::Method* claim_accessor(const MethodKey& key) {
    const auto found = methods_.find(key);
    declared_.insert(key);
    return found != methods_.end() ? *accessors_.insert(found->second).first : nullptr;
  }

  void write_property(const Interface::Property& property) {
    const PropertyAttributes attributes = decode_property(property.attributes.value_or(""));
    const char kind = property.is_of_class ? '+' : '-';
    auto line = declare_property(property, attributes, *types_);
    if (!line || !properties_.emplace(kind, *property.name).second) {
      required_ += std::format("// @property {}, attributes {}\n", quoted(property.name), quoted(property.attributes));
      return;
    }
    const auto* getter =
        claim_accessor({kind, std::string(attributes.getter.empty() ? *property.name : attributes.getter)});
    const auto* setter =
        attributes.is_readonly ? nullptr : claim_accessor({kind, setter_of(*property.name, attributes)});
    std::string note;
    for (const auto& [verb, accessor] : {std::pair("get", getter), std::pair("set", setter)})
      if (accessor != nullptr && accessor->address)
        note += std::format("{} {} {:#x}", note.empty() ? " //" : ",", verb, *accessor->address);
    (getter != nullptr && getter->is_optional ? optional_ : required_) += *line + note + '\n';
  }

  void write_method(const Interface::Method& method) {
    const auto line = declare_method(method, method.extended_types, *types_).or_else([&] {
      return declare_method(method, method.types, *types_);
    });
    const bool is_declared = line && declared_.emplace(method.kind, *method.selector).second;
    (method.is_optional ? optional_ : required_) +=
        (is_declared ? *line : method_comment(method)) + address_note(method.address) + '\n';
  }

  const Interface* interface_;
  CTypes* types_;
  std::map<MethodKey, const Interface::Method*> methods_;
  std::set<MethodKey> declared_, properties_;
  std::set<const Interface::Method*> accessors_;
  std::string required_, optional_;
};

} // namespace

std::string write_ivars(const Interface& interface, CTypes& types,
                        const std::function<bool(std::string_view)>& is_free) {
  std::string out;
  for (const Interface::Ivar& ivar : interface.ivars) {
    const auto type = is_identifier(ivar.name.value_or("")) ? ivar.type.and_then(decode_type) : std::nullopt;
    const auto line = type ? types.declare_field(*type, std::string(*ivar.name)) : std::nullopt;
    out += line && is_free(*ivar.name)
               ? std::format("    {};", *line)
               : std::format("    // {}, type {}, {} bytes", quoted(ivar.name), quoted(ivar.type), ivar.size);
    out += ivar.offset ? std::format(" // +{:#x}\n", *ivar.offset) : "\n";
  }
  return out;
}

std::string write_properties_and_methods(const Interface& interface, CTypes& types) {
  return MemberWriter(interface, types).write();
}

} // namespace uncache::objc
