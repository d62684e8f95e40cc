#include "symbols/query/c_types.h"

#include <algorithm>
#include <format>
#include <ranges>
#include <utility>

namespace uncache::objc {
namespace {

using Kind = Type::Kind;

std::string joined(std::string_view base, std::string_view declarator) {
  return std::format("{}{}{}", base, declarator.empty() ? "" : " ", declarator);
}

bool is_anonymous(const Type& record) { return record.name.empty() || record.name == "?"; }

/// Whether C can hold it by value. The limit on arrays keeps the size of any type within what clang accepts.
bool has_size(const Type& type, std::uint64_t most_elements = std::uint64_t{1} << 32) {
  if (type.kind == Kind::array)
    return type.count <= most_elements &&
           has_size(type.parts[0], most_elements / std::max<std::uint64_t>(type.count, 1));
  if (type.is_record())
    return type.has_fields &&
           std::ranges::all_of(type.parts, [&](const Type& part) { return has_size(part, most_elements); });
  return type.kind != Kind::unknown && !type.is_void();
}

/// What all encodings of one type have in common. They differ in names, and in how much they say behind a pointer.
void append_shape(std::string& out, const Type& type, bool behind_pointer = false) {
  out +=
      std::format("({} {} {}", std::to_underlying(type.kind), type.count, type.kind == Kind::object ? "" : type.name);
  if (type.kind != Kind::block && !(type.is_record() && behind_pointer))
    for (const Type& part : type.parts)
      append_shape(out, part, behind_pointer || type.kind == Kind::pointer);
  out += ')';
}

void append_list(std::string& out, std::string_view keyword, const std::set<std::string_view>& names) {
  constexpr std::size_t line_size = 100;
  std::string line;
  for (const std::string_view name : names) {
    line += std::format("{} {}", line.empty() ? keyword : ",", name);
    if (line.size() > line_size || name == *names.rbegin())
      out += std::exchange(line, "") + ";\n";
  }
}

} // namespace

CTypes::CTypes() {
  for (const std::string_view built_in : {"id", "Class", "SEL", "instancetype", "in", "out", "inout", "oneway",
                                          "bycopy", "byref", "nullable", "nonnull", "super", "__int128_t"})
    class_names_.claim(built_in);
}

// From `Class<A><B>`, where either part may be missing.
std::string CTypes::object_name(std::string_view encoded) {
  const std::string_view cls = encoded.substr(0, encoded.find('<'));
  std::string protocols;
  for (const auto part : std::views::split(encoded.substr(cls.size()), '<'))
    if (const std::string_view name(part); name.size() > 1)
      (protocols += protocols.empty() ? "<" : ", ") +=
          *protocols_.insert(protocol_name(name.substr(0, name.size() - 1))).first;
  return std::format("{}{}{}", cls.empty() ? "id" : *classes_.insert(class_name(cls)).first, protocols,
                     protocols.empty() ? "" : ">");
}

std::optional<std::string> CTypes::declare_block(const Type& block, const std::string& declarator) {
  if (block.parts.size() < 2 || block.parts[0].kind == Kind::array)
    return joined("id /* block */", declarator);
  std::string parameters;
  for (const Type& parameter : block.parts | std::views::drop(2)) {
    const auto spelled = has_size(parameter) ? declare(parameter) : std::nullopt;
    if (!spelled)
      return std::nullopt;
    parameters += (parameters.empty() ? "" : ", ") + *spelled;
  }
  return declare(block.parts[0], std::format("(^{})({})", declarator, parameters.empty() ? "void" : parameters));
}

std::optional<std::string> CTypes::declare_pointer(const Type& pointer, const std::string& declarator) {
  const Type& target = pointer.parts[0];
  if (target.kind == Kind::unknown)
    return "void /* function */ *" + declarator;
  const auto spelled = declare(target, target.kind == Kind::array ? "(*" + declarator + ")" : "*" + declarator);
  return spelled.value_or("void /* unknown */ *" + declarator);
}

std::optional<std::string> CTypes::declare(const Type& type, const std::string& declarator) {
  std::optional<std::string> spelled;
  switch (type.kind) {
  case Kind::scalar:
    spelled = joined(type.name, declarator);
    break;
  case Kind::object:
    spelled = joined(object_name(type.name), (type.name.empty() || type.name[0] == '<' ? "" : "*") + declarator);
    break;
  case Kind::block:
    return declare_block(type, declarator);
  case Kind::pointer:
    spelled = declare_pointer(type, declarator);
    break;
  case Kind::array:
    if (has_size(type))
      spelled = declare(type.parts[0], std::format("{}[{}]", declarator, type.count));
    break;
  case Kind::structure:
  case Kind::union_type:
    if (const Record* record = record_of(type))
      spelled = joined(record->name, declarator);
    break;
  case Kind::atomic:
    if (const Type& value = type.parts[0];
        has_size(value) && value.kind != Kind::array && value.kind != Kind::atomic && value.qualifiers.empty())
      spelled = declare(value).transform(
          [&](const std::string& inner) { return joined("_Atomic(" + inner + ")", declarator); });
    break;
  case Kind::complex:
    if (const Type& value = type.parts[0];
        value.kind == Kind::scalar && (value.name == "float" || value.name.ends_with("double")))
      spelled = joined(std::format("_Complex {}", value.name), declarator);
    break;
  default:
    break;
  }
  // The const before a pointer's code is that of what it points to, which is also what it means here in C.
  return spelled && type.qualifiers.contains('r') && !spelled->starts_with("const ") ? "const " + *spelled : spelled;
}

std::optional<std::string> CTypes::declare_field(const Type& type, const std::string& name) {
  if (type.kind != Kind::bit_field)
    return has_size(type) ? declare(type, name) : std::nullopt;
  if (type.count > 64)
    return std::nullopt;
  return std::format("unsigned {} {}:{}", type.count > 32 ? "long long" : "int", type.count == 0 ? "" : name,
                     type.count);
}

std::optional<std::string> CTypes::record_body(const Type& type) {
  Identifiers names;
  std::string body;
  for (std::size_t i = 0; i < type.parts.size(); ++i) {
    const Type& part = type.parts[i];
    const auto field = declare_field(part, names.claim(part.field.empty() ? std::format("x{}", i) : part.field));
    if (!field)
      return std::nullopt;
    body += "    " + *field + ";\n";
  }
  return body;
}

// `{Tag=}` is what an opaque type encodes as, and also an empty class of C++, which other types hold by value.
CTypes::Record* CTypes::record_of(const Type& type) {
  const std::string_view keyword = type.kind == Kind::structure ? "struct" : "union";
  const auto make = [&] {
    return &records_.emplace_back(joined(keyword, tags_.claim(is_anonymous(type) ? "Anonymous" : type.name)));
  };
  const auto body = type.has_fields ? record_body(type) : std::nullopt;
  if (!body && (type.has_fields || is_anonymous(type)))
    return nullptr;
  Record*& first = by_tag_[joined(keyword, type.name)];
  if (first == nullptr)
    first = make();
  if (!body)
    return first;

  std::string shape;
  append_shape(shape, type);
  Record*& record = by_shape_[shape];
  if (record == nullptr)
    defined_.push_back(record = first->body ? make() : first);
  const bool has_field_names = std::ranges::any_of(type.parts, [](const Type& part) { return !part.field.empty(); });
  if (!record->body || (has_field_names && !record->has_field_names))
    *record = {record->name, body, has_field_names};
  return record;
}

std::string CTypes::declarations() const {
  std::string out;
  append_list(out, "@class", classes_);
  append_list(out, "@protocol", protocols_);
  for (const Record& record : records_)
    if (!record.body)
      out += record.name + ";\n";
  for (const Record* record : defined_)
    out +=
        record->body->empty() ? record->name + " {};\n" : std::format("\n{} {{\n{}}};\n", record->name, *record->body);
  return out;
}

} // namespace uncache::objc
