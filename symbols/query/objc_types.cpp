#include "symbols/query/objc_types.h"

#include <algorithm>
#include <array>
#include <charconv>

namespace uncache::objc {
namespace {

using Kind = Type::Kind;

constexpr int deepest = 64; // real C++ types reach about 25

std::optional<std::string_view> scalar_name(char code) {
  constexpr std::string_view codes = "cCsSiIlLqQtTfdDBv#:";
  constexpr std::array<std::string_view, codes.size()> names{"char",        "unsigned char",
                                                             "short",       "unsigned short",
                                                             "int",         "unsigned int",
                                                             "long",        "unsigned long",
                                                             "long long",   "unsigned long long",
                                                             "__int128",    "unsigned __int128",
                                                             "float",       "double",
                                                             "long double", "_Bool",
                                                             "void",        "Class",
                                                             "SEL"};
  const std::size_t index = codes.find(code);
  return index != std::string_view::npos ? std::optional(names[index]) : std::nullopt;
}

/// After a fault, every call returns at once.
class Decoder {
public:
  explicit Decoder(std::string_view text) : rest_(text) {}

  [[nodiscard]] bool at_end() const { return rest_.empty(); }
  [[nodiscard]] bool failed() const { return failed_; }
  void skip_offset() { take_while("-+0123456789"); }

  Type type(int depth = 0, bool fields_are_named = false) {
    Type result{.qualifiers = take_while("rnNoORV")};
    if (rest_.empty() || depth > deepest)
      return fail();
    const char code = take(1).front();
    const auto wrap = [&](Kind kind) {
      result.kind = kind;
      result.parts.push_back(type(depth + 1, fields_are_named && kind != Kind::array));
    };
    switch (code) {
    case '@':
      accept('?') ? block(result, depth) : object(result, fields_are_named);
      break;
    case '*':
      result.kind = Kind::pointer;
      result.parts.push_back({.kind = Kind::scalar, .name = "char"});
      break;
    case '^':
    case 'A':
    case 'j':
      wrap(code == '^' ? Kind::pointer : code == 'A' ? Kind::atomic : Kind::complex);
      break;
    case '[':
      result.count = number();
      wrap(Kind::array);
      return accept(']') ? std::move(result) : fail();
    case '{':
    case '(':
      record(result, code == '{' ? '}' : ')', depth);
      break;
    case 'b':
      result.kind = Kind::bit_field;
      result.count = number();
      break;
    case '?':
      break;
    default:
      const auto name = scalar_name(code);
      if (!name)
        return fail();
      result.kind = Kind::scalar;
      result.name = *name;
    }
    return result;
  }

private:
  Type fail() {
    failed_ = true;
    rest_ = {};
    return {};
  }

  std::string_view take(std::size_t size) {
    const std::string_view taken = rest_.substr(0, size);
    rest_.remove_prefix(taken.size());
    return taken;
  }
  std::string_view take_while(std::string_view letters) { return take(rest_.find_first_not_of(letters)); }
  bool accept(char letter) { return rest_.starts_with(letter) && !take(1).empty(); }

  std::uint64_t number() {
    const std::string_view digits = take_while("0123456789");
    std::uint64_t value = 0;
    if (std::from_chars(digits.data(), digits.data() + digits.size(), value).ec != std::errc())
      fail();
    return value;
  }

  std::string_view quoted() {
    if (!accept('"'))
      return {};
    const std::string_view text = take(rest_.find('"'));
    if (!accept('"'))
      fail();
    return text;
  }

  // Among named fields, `@"A"` is an object of class A only if no type follows. Otherwise A names the next field.
  void object(Type& result, bool fields_are_named) {
    result.kind = Kind::object;
    const std::size_t end = rest_.starts_with('"') ? rest_.find('"', 1) : std::string_view::npos;
    if (end < rest_.size() - 1 && fields_are_named && !std::string_view("\"})").contains(rest_[end + 1]))
      return;
    result.name = quoted();
  }

  void block(Type& result, int depth) {
    result.kind = Kind::block;
    if (accept('<'))
      while (!failed_ && !accept('>'))
        result.parts.push_back(type(depth + 1));
  }

  // The tag of a C++ template may hold any punctuation between its angle brackets.
  void record(Type& result, char close, int depth) {
    result.kind = close == '}' ? Kind::structure : Kind::union_type;
    std::size_t end = 0;
    for (int brackets = 0; end < rest_.size() && (brackets > 0 || (rest_[end] != '=' && rest_[end] != close)); ++end)
      brackets += (rest_[end] == '<' ? 1 : 0) - (rest_[end] == '>' ? 1 : 0);
    result.name = take(end);
    result.has_fields = accept('=');
    const bool named = rest_.starts_with('"');
    while (!failed_ && !accept(close)) {
      const std::string_view field = quoted();
      result.parts.push_back(type(depth + 1, named));
      result.parts.back().field = field;
    }
  }

  std::string_view rest_;
  bool failed_ = false;
};

/// The length of the first attribute. Only the type can hold commas, and then inside brackets.
std::size_t attribute_size(std::string_view attributes) {
  int depth = 0;
  std::size_t size = 0;
  for (; size < attributes.size() && (depth > 0 || attributes[size] != ','); ++size)
    depth += (std::string_view("{([").contains(attributes[size]) ? 1 : 0) -
             (std::string_view("})]").contains(attributes[size]) ? 1 : 0);
  return size;
}

} // namespace

std::optional<Type> decode_type(std::string_view encoding) {
  Decoder decoder(encoding);
  Type type = decoder.type();
  return !decoder.failed() && decoder.at_end() ? std::optional(std::move(type)) : std::nullopt;
}

std::optional<std::vector<Type>> decode_method_types(std::string_view encoding) {
  std::vector<Type> types;
  Decoder decoder(encoding);
  for (; !decoder.at_end(); decoder.skip_offset())
    types.push_back(decoder.type());
  return !decoder.failed() && types.size() >= 3 ? std::optional(std::move(types)) : std::nullopt;
}

PropertyAttributes decode_property(std::string_view attributes) {
  PropertyAttributes result;
  while (!attributes.empty()) {
    const std::string_view attribute = attributes.substr(0, attribute_size(attributes));
    attributes.remove_prefix(std::min(attribute.size() + 1, attributes.size()));
    if (attribute.starts_with('T'))
      result.type = attribute.substr(1);
    else if (attribute.starts_with('G'))
      result.getter = attribute.substr(1);
    else if (attribute.starts_with('S'))
      result.setter = attribute.substr(1);
    else if (attribute == "C" || attribute == "&" || attribute == "W")
      result.ownership = attribute == "C" ? "copy" : attribute == "&" ? "retain" : "weak";
    result.is_readonly |= attribute == "R";
    result.is_nonatomic |= attribute == "N";
  }
  return result;
}

} // namespace uncache::objc
