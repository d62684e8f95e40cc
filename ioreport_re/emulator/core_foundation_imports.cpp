// CoreFoundation's runtime, numbers, data, collections and errors.

#include "ioreport_re/emulator/imports.h"

#include <algorithm>

namespace ioreport::emulator {
namespace {

using Index = std::int64_t;
using Unused = std::uint64_t;

constexpr std::uint64_t first_class_id = 0x100;

template <typename T>
std::uint64_t type_id_of(Guest& /*guest*/) {
  return Object(T()).index() + 1;
}

std::uint64_t type_id(Guest& guest, Ref ref) {
  const Object& object = guest.objects[ref];
  if (const auto* instance = std::get_if<Instance>(&object))
    return instance->type_id;
  return std::holds_alternative<double>(object) ? type_id_of<std::int64_t>(guest) : object.index() + 1;
}

Ref retain(Guest& guest, Ref ref) {
  if (auto* instance = std::get_if<Instance>(&guest.objects[ref]))
    ++instance->references;
  return ref;
}

std::uint64_t register_class(Guest& guest, Address record) {
  guest.classes.push_back(record);
  return first_class_id + guest.classes.size() - 1;
}

Ref create_instance(Guest& guest, Unused /*allocator*/, std::uint64_t type, std::uint32_t extra_bytes) {
  constexpr std::uint64_t runtime_base_size = 16, finalizer_offset = 32;
  if (type - first_class_id >= guest.classes.size())
    throw Crash("it makes an instance of a class that it has not registered");
  const Address address = guest.machine.allocate(runtime_base_size + extra_bytes);
  guest.objects.add_instance(address,
                             {type, guest.machine.load(guest.classes[type - first_class_id] + finalizer_offset)});
  return address;
}

/// Gives `use` a zero of the C type that a CFNumberType stands for.
std::uint64_t with_number_type(Index type, auto use) {
  switch (type) {
  case 1: // SInt8
  case 7: // Char
    return use(std::int8_t{});
  case 2: // SInt16
  case 8: // Short
    return use(std::int16_t{});
  case 3: // SInt32
  case 9: // Int
    return use(std::int32_t{});
  case 4:  // SInt64
  case 10: // Long
  case 11: // LongLong
  case 14: // CFIndex
    return use(std::int64_t{});
  case 6:  // Float64
  case 13: // Double
    return use(double{});
  default:
    throw Unsupported("it uses CFNumberType {}", type);
  }
}

Ref number_create(Guest& guest, Unused /*allocator*/, Index type, Address value) {
  return with_number_type(type, [&]<typename T>(T) {
    using Stored = std::conditional_t<std::is_integral_v<T>, std::int64_t, double>;
    return guest.objects.add(Stored{guest.machine.load<T>(value)});
  });
}

std::uint64_t number_value(Guest& guest, Ref number, Index type, Address out) {
  return with_number_type(type, [&]<typename T>(T) {
    if (const auto* real = std::get_if<double>(&guest.objects[number])) {
      if (!std::is_same_v<T, double>)
        throw Unsupported("it reads a floating-point CFNumber as an integer");
      guest.machine.store(out, *real);
      return true;
    }
    const std::int64_t value = guest.objects.as<std::int64_t>(number);
    guest.machine.store(out, static_cast<T>(value));
    return static_cast<T>(value) == static_cast<std::common_type_t<T, std::int64_t>>(value);
  });
}

void replace_bytes(Guest& guest, Ref ref, std::uint64_t at, std::uint64_t length, Address bytes, std::uint64_t size) {
  std::vector<std::byte> content = guest.objects.bytes(ref);
  if (!Range{0, content.size()}.covers({at, length}))
    throw Crash("it replaces bytes beyond the end of a CFData");
  const std::vector<std::byte> replacement = guest.machine.read(bytes, size);
  const auto first = content.begin() + static_cast<Index>(at);
  content.insert(content.erase(first, first + static_cast<Index>(length)), replacement.begin(), replacement.end());
  Data& data = guest.objects.as<Data>(ref);
  if (content.size() > data.size)
    data.start = guest.machine.allocate(content.size());
  data.size = content.size();
  guest.machine.write(data.start, content);
}

Array::iterator array_position(Guest& guest, Ref array, Index index) {
  auto& items = guest.objects.as<Array>(array);
  if (index < 0 || index >= std::ssize(items))
    throw Crash("it uses index {} of a CFArray of {}", index, items.size());
  return items.begin() + index;
}

void array_append(Guest& guest, Ref array, Ref value) {
  guest.objects.as<Array>(array).push_back(retain(guest, value));
}

void array_set(Guest& guest, Ref array, Index index, Ref value) {
  if (index == std::ssize(guest.objects.as<Array>(array)))
    array_append(guest, array, value);
  else
    *array_position(guest, array, index) = retain(guest, value);
}

void array_append_array(Guest& guest, Ref array, Ref other, Index first, Index count) {
  guest.machine.spend_instructions(count);
  for (Index offset = 0; offset < count; ++offset)
    array_append(guest, array, *array_position(guest, other, first + offset));
}

Ref dictionary_value(Guest& guest, Ref dictionary, Ref key) {
  const auto& entries = guest.objects.as<Dictionary>(dictionary);
  const auto found = entries.find(guest.objects.text(key));
  return found == entries.end() ? 0 : found->second;
}

void dictionary_set(Guest& guest, Ref dictionary, Ref key, Ref value) {
  guest.objects.as<Dictionary>(dictionary)[guest.objects.text(key)] = retain(guest, value);
}

void dictionary_add(Guest& guest, Ref dictionary, Ref key, Ref value) {
  if (dictionary_value(guest, dictionary, key) == 0)
    dictionary_set(guest, dictionary, key, value);
}

bool dictionary_value_if_present(Guest& guest, Ref dictionary, Ref key, Address out) {
  const Ref value = dictionary_value(guest, dictionary, key);
  if (value != 0 && out != 0)
    guest.machine.store(out, value);
  return value != 0;
}

Ref dictionary_create(Guest& guest, Unused /*allocator*/, Address keys, Address values, std::uint64_t count) {
  const Ref dictionary = guest.objects.add(Dictionary());
  for (std::uint64_t index = 0; index < count; ++index)
    dictionary_add(guest, dictionary, guest.machine.load(keys + (index * 8)), guest.machine.load(values + (index * 8)));
  return dictionary;
}

template <typename T>
Ref mutable_copy(Guest& guest, Unused /*allocator*/, Index /*capacity*/, Ref original) {
  return guest.objects.add(guest.objects.as<T>(original));
}

void dictionary_apply(Guest& guest, Ref dictionary, Address function, Address context) {
  const Ref snapshot = mutable_copy<Dictionary>(guest, 0, 0, dictionary); // the function may change the original
  for (const auto& [key, value] : guest.objects.as<Dictionary>(snapshot))
    guest.machine.call(function, {guest.objects.add(key), value, context});
}

Ref error_create(Guest& guest, Unused /*allocator*/, Ref /*domain*/, Index code, Ref info) {
  const Ref reason = info == 0 ? 0 : dictionary_value(guest, info, guest.objects.add(failure_reason_key));
  return guest.objects.add(CfError{code, reason});
}

Ref error_description(Guest& guest, Ref ref) {
  const CfError error = guest.objects.as<CfError>(ref);
  return error.reason != 0 ? error.reason : guest.objects.add(std::format("Mach error {}", error.code));
}

} // namespace

void Guest::release(Ref ref) {
  auto* instance = std::get_if<Instance>(&objects[ref]);
  if (instance != nullptr && --instance->references == 0 && instance->finalizer != 0)
    machine.call(instance->finalizer, {ref});
}

Imports core_foundation_imports() {
  const auto data_pointer = [](Guest& guest, Ref data) { return guest.objects.as<Data>(data).start; };
  return {
      {"CFRetain", retain},
      {"CFRelease", [](Guest& guest, Ref ref) { guest.release(ref); }},
      {"CFAutorelease", [](Guest&, Ref ref) { return ref; }},
      {"CFGetTypeID", type_id},
      {"CFEqual", [](Guest& guest, Ref a, Ref b) { return guest.objects.to_json(a) == guest.objects.to_json(b); }},
      {"CFShow", [](Guest&) {}},
      {"_CFRuntimeRegisterClass", register_class},
      {"_CFRuntimeCreateInstance", create_instance},

      {"CFBooleanGetTypeID", type_id_of<bool>},
      {"CFBooleanGetValue", [](Guest& guest, Ref flag) { return guest.objects.as<bool>(flag); }},
      {"CFStringGetTypeID", type_id_of<std::string>},
      {"CFNumberGetTypeID", type_id_of<std::int64_t>},
      {"CFNumberCreate", number_create},
      {"CFNumberGetValue", number_value},

      {"CFDataGetTypeID", type_id_of<Data>},
      {"CFDataCreate", [](Guest& guest, Unused, Address bytes,
                          std::uint64_t size) { return guest.objects.add_data(guest.machine.read(bytes, size)); }},
      {"CFDataCreateWithBytesNoCopy",
       [](Guest& guest, Unused, Address bytes, std::uint64_t size) { return guest.objects.add(Data{bytes, size}); }},
      {"CFDataCreateMutable", [](Guest& guest) { return guest.objects.add_data({}); }},
      {"CFDataCreateMutableCopy",
       [](Guest& guest, Unused, Index, Ref data) { return guest.objects.add_data(guest.objects.bytes(data)); }},
      {"CFDataGetLength", [](Guest& guest, Ref data) { return guest.objects.as<Data>(data).size; }},
      {"CFDataGetBytePtr", data_pointer},
      {"CFDataGetMutableBytePtr", data_pointer},
      {"CFDataReplaceBytes", replace_bytes},
      {"CFDataAppendBytes",
       [](Guest& guest, Ref data, Address bytes, std::uint64_t size) {
         replace_bytes(guest, data, guest.objects.as<Data>(data).size, 0, bytes, size);
       }},

      {"CFArrayGetTypeID", type_id_of<Array>},
      {"CFArrayCreateMutable", [](Guest& guest) { return guest.objects.add(Array()); }},
      {"CFArrayCreateMutableCopy", mutable_copy<Array>},
      {"CFArrayGetCount", [](Guest& guest, Ref array) { return guest.objects.as<Array>(array).size(); }},
      {"CFArrayGetValueAtIndex",
       [](Guest& guest, Ref array, Index index) { return *array_position(guest, array, index); }},
      {"CFArrayAppendValue", array_append},
      {"CFArrayAppendArray", array_append_array},
      {"CFArraySetValueAtIndex", array_set},
      {"CFArrayRemoveValueAtIndex",
       [](Guest& guest, Ref array, Index index) {
         guest.objects.as<Array>(array).erase(array_position(guest, array, index));
       }},

      {"CFDictionaryGetTypeID", type_id_of<Dictionary>},
      {"CFDictionaryCreate", dictionary_create},
      {"CFDictionaryCreateMutable", [](Guest& guest) { return guest.objects.add(Dictionary()); }},
      {"CFDictionaryCreateMutableCopy", mutable_copy<Dictionary>},
      {"CFDictionaryGetCount", [](Guest& guest, Ref ref) { return guest.objects.as<Dictionary>(ref).size(); }},
      {"CFDictionaryGetValue", dictionary_value},
      {"CFDictionaryGetValueIfPresent", dictionary_value_if_present},
      {"CFDictionaryContainsKey",
       [](Guest& guest, Ref ref, Ref key) { return dictionary_value(guest, ref, key) != 0; }},
      {"CFDictionaryAddValue", dictionary_add},
      {"CFDictionarySetValue", dictionary_set},
      {"CFDictionaryRemoveValue",
       [](Guest& guest, Ref ref, Ref key) { guest.objects.as<Dictionary>(ref).erase(guest.objects.text(key)); }},
      {"CFDictionaryApplyFunction", dictionary_apply},

      {"CFErrorCreate", error_create},
      {"CFErrorCreateWithUserInfoKeysAndValues",
       [](Guest& guest, Unused, Ref domain, Index code, Address keys, Address values, std::uint64_t count) {
         return error_create(guest, 0, domain, code, dictionary_create(guest, 0, keys, values, count));
       }},
      {"CFErrorCopyFailureReason", [](Guest& guest, Ref error) { return guest.objects.as<CfError>(error).reason; }},
      {"CFErrorCopyDescription", error_description},
  };
}

} // namespace ioreport::emulator
