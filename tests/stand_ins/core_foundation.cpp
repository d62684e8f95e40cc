#include "tests/stand_ins/core_foundation.h"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <unordered_set>

namespace stand_in {
namespace {

using Items = std::vector<Ref>;
using Entries = std::map<std::string, std::pair<Ref, Ref>>; // by the key's text: the key and the value

struct Object {
  std::variant<std::any, bool, std::int64_t, double, std::string, Property::Data, Items, Entries> value;
  int references = 1;
};

enum TypeId : unsigned long { opaque = 1, boolean, number, string, data, array, dictionary };
constexpr long sint64_type = 4;
constexpr long float64_type = 6;
constexpr std::uint32_t utf8 = 0x0800'0100;

Object true_object{.value{std::in_place_type<bool>, true}};
Object false_object{.value{std::in_place_type<bool>, false}};

std::unordered_set<Ref>& live() {
  static auto* objects = new std::unordered_set<Ref>; // static destructors may still release objects
  return *objects;
}

void require(bool condition, const char* what) {
  if (!condition) {
    std::fputs(what, stderr);
    std::abort();
  }
}

Object& object(Ref ref) {
  require(ref == &true_object || ref == &false_object || live().contains(ref), "CoreFoundation: not a live object\n");
  return *static_cast<Object*>(const_cast<void*>(ref));
}

template <typename T>
T& as(Ref ref) {
  T* value = std::get_if<T>(&object(ref).value);
  require(value != nullptr, "CoreFoundation: the wrong kind of object\n");
  return *value;
}

template <typename T>
Ref make(T value) {
  return *live().insert(new Object{.value{std::in_place_type<T>, std::move(value)}}).first;
}

Ref retain(Ref ref) {
  ++object(ref).references;
  return ref;
}

} // namespace

Ref create(const Property& property) {
  return std::visit(
      []<typename T>(const T& value) {
        if constexpr (std::is_same_v<T, std::monostate>) {
          return create_opaque({});
        } else if constexpr (std::is_same_v<T, bool>) {
          return retain(value ? &true_object : &false_object);
        } else if constexpr (std::is_same_v<T, Property::Array>) {
          Items items(value.size());
          std::ranges::transform(value, items.begin(), create);
          return make(items);
        } else if constexpr (std::is_same_v<T, Property::Dictionary>) {
          Entries entries;
          for (const auto& [key, item] : value)
            entries[key] = {make(key), create(item)};
          return make(entries);
        } else {
          return make(value);
        }
      },
      property.value);
}

Ref create_opaque(std::any payload) { return make(std::move(payload)); }

Property read(Ref ref) {
  return std::visit(
      []<typename T>(const T& value) -> Property {
        if constexpr (std::is_same_v<T, std::any>) {
          return {};
        } else if constexpr (std::is_same_v<T, Items>) {
          Property::Array items(value.size());
          std::ranges::transform(value, items.begin(), read);
          return {items};
        } else if constexpr (std::is_same_v<T, Entries>) {
          Property::Dictionary entries;
          for (const auto& [key, entry] : value)
            entries[key] = read(entry.second);
          return {entries};
        } else {
          return {value};
        }
      },
      object(ref).value);
}

std::any& payload(Ref object) { return as<std::any>(object); }

std::size_t live_objects() { return live().size(); }

} // namespace stand_in

using namespace stand_in;

extern "C" {

Ref kCFBooleanTrue = &true_object;
Ref kCFBooleanFalse = &false_object;
char kCFTypeArrayCallBacks;
char kCFTypeDictionaryKeyCallBacks;
char kCFTypeDictionaryValueCallBacks;

Ref CFRetain(Ref ref) { return retain(ref); }

void CFRelease(Ref ref) {
  Object& dying = object(ref);
  if (--dying.references > 0)
    return;
  require(live().erase(ref) == 1, "CoreFoundation: a boolean was released too often\n");
  if (const auto* items = std::get_if<Items>(&dying.value))
    std::ranges::for_each(*items, CFRelease);
  if (const auto* entries = std::get_if<Entries>(&dying.value))
    for (const auto& [text, entry] : *entries) {
      CFRelease(entry.first);
      CFRelease(entry.second);
    }
  delete &dying;
}

unsigned long CFGetTypeID(Ref ref) {
  return std::data({opaque, boolean, number, number, string, data, array, dictionary})[object(ref).value.index()];
}
unsigned long CFBooleanGetTypeID() { return boolean; }
unsigned long CFNumberGetTypeID() { return number; }
unsigned long CFStringGetTypeID() { return string; }
unsigned long CFDataGetTypeID() { return data; }
unsigned long CFArrayGetTypeID() { return array; }
unsigned long CFDictionaryGetTypeID() { return dictionary; }

bool CFBooleanGetValue(Ref ref) { return as<bool>(ref); }

Ref CFNumberCreate(Ref /*allocator*/, long type, const void* value) {
  require(type == sint64_type || type == float64_type, "CFNumberCreate: unexpected type\n");
  return type == sint64_type ? make(*static_cast<const std::int64_t*>(value))
                             : make(*static_cast<const double*>(value));
}
bool CFNumberIsFloatType(Ref ref) { return std::holds_alternative<double>(object(ref).value); }
bool CFNumberGetValue(Ref ref, long type, void* value) {
  if (type == float64_type)
    *static_cast<double*>(value) = as<double>(ref);
  else
    *static_cast<std::int64_t*>(value) = as<std::int64_t>(ref);
  return true;
}

Ref CFStringCreateWithCString(Ref /*allocator*/, const char* text, std::uint32_t encoding) {
  return encoding == utf8 && !std::string_view(text).contains('\xFF') ? make(std::string(text)) : nullptr;
}
long CFStringGetLength(Ref ref) {
  long units = 0; // of UTF-16
  for (const unsigned char byte : as<std::string>(ref))
    units += static_cast<long>((byte & 0xC0) != 0x80) + static_cast<long>(byte >= 0xF0);
  return units;
}
bool CFStringGetCString(Ref ref, char* buffer, long size, std::uint32_t encoding) {
  const std::string& text = as<std::string>(ref);
  if (encoding != utf8 || std::ssize(text) >= size)
    return false;
  std::memcpy(buffer, text.c_str(), text.size() + 1);
  return true;
}

Ref CFDataCreate(Ref /*allocator*/, const std::byte* bytes, long size) {
  return make(Property::Data(bytes, bytes + size));
}
long CFDataGetLength(Ref ref) { return std::ssize(as<Property::Data>(ref)); }
const std::byte* CFDataGetBytePtr(Ref ref) { return as<Property::Data>(ref).data(); }

Ref CFArrayCreateMutable(Ref /*allocator*/, long /*capacity*/, const void* callbacks) {
  require(callbacks == &kCFTypeArrayCallBacks, "CFArrayCreateMutable: the array would not retain its items\n");
  return make(Items());
}
void CFArrayAppendValue(Ref array, Ref value) { as<Items>(array).push_back(retain(value)); }
long CFArrayGetCount(Ref ref) { return std::ssize(as<Items>(ref)); }
Ref CFArrayGetValueAtIndex(Ref ref, long index) { return as<Items>(ref).at(index); }

Ref CFDictionaryCreateMutable(Ref /*allocator*/, long /*capacity*/, const void* keys, const void* values) {
  require(keys == &kCFTypeDictionaryKeyCallBacks && values == &kCFTypeDictionaryValueCallBacks,
          "CFDictionaryCreateMutable: the dictionary would not retain its entries\n");
  return make(Entries());
}
void CFDictionarySetValue(Ref ref, Ref key, Ref value) {
  const bool is_new = as<Entries>(ref).try_emplace(as<std::string>(key), retain(key), retain(value)).second;
  require(is_new, "CFDictionarySetValue: the key is set twice\n");
}
Ref CFDictionaryGetValue(Ref ref, Ref key) {
  const auto found = as<Entries>(ref).find(as<std::string>(key));
  return found == as<Entries>(ref).end() ? nullptr : found->second.second;
}
long CFDictionaryGetCount(Ref ref) { return std::ssize(as<Entries>(ref)); }
void CFDictionaryGetKeysAndValues(Ref ref, Ref* keys, Ref* values) {
  for (const auto& [text, entry] : as<Entries>(ref)) {
    *keys++ = entry.first;
    *values++ = entry.second;
  }
}

} // extern "C"
