#include "ioreport_re/darwin/core_foundation.h"

#include "ioreport_re/darwin/library.h"
#include "support/error.h"

#include <cstdint>

namespace ioreport::darwin::cf {
namespace {

using Index = long;           // CFIndex and CFNumberType
using TypeId = unsigned long; // CFTypeID
using Boolean = unsigned char;

constexpr Ref default_allocator = nullptr;
constexpr std::uint32_t utf8 = 0x0800'0100;
constexpr Index sint64_type = 4;
constexpr Index float64_type = 6;
constexpr int deepest_nesting = 64;

struct Api {
  Library library{core_foundation_path};
  TypeId type_id(const char* getter) const { return static_cast<TypeId (*)()>(library[getter])(); }

  Ref (*retain)(Ref) = library["CFRetain"];
  void (*release)(Ref) = library["CFRelease"];
  TypeId (*type_of)(Ref) = library["CFGetTypeID"];

  TypeId boolean_type = type_id("CFBooleanGetTypeID");
  const Ref* boolean_true = library["kCFBooleanTrue"];
  const Ref* boolean_false = library["kCFBooleanFalse"];
  Boolean (*boolean_value)(Ref) = library["CFBooleanGetValue"];

  TypeId number_type = type_id("CFNumberGetTypeID");
  Ref (*number_create)(Ref, Index, const void*) = library["CFNumberCreate"];
  Boolean (*number_is_float)(Ref) = library["CFNumberIsFloatType"];
  Boolean (*number_value)(Ref, Index, void*) = library["CFNumberGetValue"];

  TypeId string_type = type_id("CFStringGetTypeID");
  Ref (*string_create)(Ref, const char*, std::uint32_t) = library["CFStringCreateWithCString"];
  Index (*string_length)(Ref) = library["CFStringGetLength"];
  Boolean (*string_text)(Ref, char*, Index, std::uint32_t) = library["CFStringGetCString"];

  TypeId data_type = type_id("CFDataGetTypeID");
  Ref (*data_create)(Ref, const std::byte*, Index) = library["CFDataCreate"];
  Index (*data_length)(Ref) = library["CFDataGetLength"];
  const std::byte* (*data_bytes)(Ref) = library["CFDataGetBytePtr"];

  TypeId array_type = type_id("CFArrayGetTypeID");
  const void* array_callbacks = library["kCFTypeArrayCallBacks"];
  Ref (*array_create)(Ref, Index, const void*) = library["CFArrayCreateMutable"];
  void (*array_append)(Ref, Ref) = library["CFArrayAppendValue"];
  Index (*array_count)(Ref) = library["CFArrayGetCount"];
  Ref (*array_item)(Ref, Index) = library["CFArrayGetValueAtIndex"];

  TypeId dictionary_type = type_id("CFDictionaryGetTypeID");
  const void* key_callbacks = library["kCFTypeDictionaryKeyCallBacks"];
  const void* value_callbacks = library["kCFTypeDictionaryValueCallBacks"];
  Ref (*dictionary_create)(Ref, Index, const void*, const void*) = library["CFDictionaryCreateMutable"];
  void (*dictionary_set)(Ref, Ref, Ref) = library["CFDictionarySetValue"];
  Ref (*dictionary_value)(Ref, Ref) = library["CFDictionaryGetValue"];
  Index (*dictionary_count)(Ref) = library["CFDictionaryGetCount"];
  void (*dictionary_entries)(Ref, Ref*, Ref*) = library["CFDictionaryGetKeysAndValues"];
};

const Api& api() {
  static const Api loaded;
  return loaded;
}

bool is(Ref object, TypeId type) { return object != nullptr && api().type_of(object) == type; }

Owned created(Ref object, std::string_view kind) {
  if (object == nullptr)
    throw uncache::Error("CoreFoundation cannot make this {}", kind);
  return Owned(object);
}

Owned make(std::monostate) { return created(nullptr, "empty property"); }
Owned make(bool flag) { return Owned(api().retain(flag ? *api().boolean_true : *api().boolean_false)); }
Owned make(std::int64_t number) {
  return created(api().number_create(default_allocator, sint64_type, &number), "number");
}
Owned make(double number) { return created(api().number_create(default_allocator, float64_type, &number), "number"); }
Owned make(const std::string& text) {
  return created(api().string_create(default_allocator, text.c_str(), utf8), "string");
}
Owned make(const Property::Data& data) {
  return created(api().data_create(default_allocator, data.data(), std::ssize(data)), "data");
}

Owned make(const Property::Array& values) {
  Owned array = created(api().array_create(default_allocator, 0, api().array_callbacks), "array");
  for (const Property& value : values)
    api().array_append(array.get(), create(value).get());
  return array;
}

Owned make(const Property::Dictionary& entries) {
  Owned dictionary =
      created(api().dictionary_create(default_allocator, 0, api().key_callbacks, api().value_callbacks), "dictionary");
  for (const auto& [key, value] : entries)
    api().dictionary_set(dictionary.get(), make(key).get(), create(value).get());
  return dictionary;
}

template <typename T>
Property read_number(Ref number, Index type) {
  T value{};
  api().number_value(number, type, &value);
  return {value};
}

Property read_string(Ref string) {
  // The length is in UTF-16 units, and none of those takes more than three bytes of UTF-8.
  std::string buffer((api().string_length(string) * 3) + 1, '\0');
  if (api().string_text(string, buffer.data(), std::ssize(buffer), utf8) == 0)
    return {};
  return {buffer.substr(0, buffer.find('\0'))};
}

Property read_nested(Ref object, int depth);

Property read_array(Ref array, int depth) {
  Property::Array values;
  for (const Ref item : items(array))
    values.push_back(read_nested(item, depth + 1));
  return {std::move(values)};
}

Property read_dictionary(Ref dictionary, int depth) {
  std::vector<Ref> keys(api().dictionary_count(dictionary));
  std::vector<Ref> values(keys.size());
  api().dictionary_entries(dictionary, keys.data(), values.data());
  Property::Dictionary entries;
  for (std::size_t index = 0; index < keys.size(); ++index)
    if (const Property key = read_nested(keys[index], depth + 1); const auto* name = key.as<std::string>())
      entries.emplace(*name, read_nested(values[index], depth + 1));
  return {std::move(entries)};
}

Property read_nested(Ref object, int depth) {
  if (object == nullptr || depth > deepest_nesting)
    return {};
  const TypeId type = api().type_of(object);
  if (type == api().boolean_type)
    return {api().boolean_value(object) != 0};
  if (type == api().number_type)
    return api().number_is_float(object) != 0 ? read_number<double>(object, float64_type)
                                              : read_number<std::int64_t>(object, sint64_type);
  if (type == api().string_type)
    return read_string(object);
  if (type == api().data_type) {
    const std::byte* bytes = api().data_bytes(object);
    return {Property::Data(bytes, bytes + api().data_length(object))};
  }
  if (type == api().array_type)
    return read_array(object, depth);
  return type == api().dictionary_type ? read_dictionary(object, depth) : Property{};
}

} // namespace

// NOLINTNEXTLINE(bugprone-exception-escape): where there is an object, the library has loaded
void Release::operator()(Ref object) const noexcept { api().release(object); }

Owned create(const Property& property) {
  return std::visit([](const auto& value) { return make(value); }, property.value);
}

Property read(Ref object) { return read_nested(object, 0); }

std::vector<Ref> items(Ref array) {
  std::vector<Ref> result(is(array, api().array_type) ? api().array_count(array) : 0);
  for (Index index = 0; index < std::ssize(result); ++index)
    result[index] = api().array_item(array, index);
  return result;
}

Ref find(Ref dictionary, const std::string& key) {
  return is(dictionary, api().dictionary_type) ? api().dictionary_value(dictionary, make(key).get()) : nullptr;
}

} // namespace ioreport::darwin::cf
