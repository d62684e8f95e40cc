#include "ioreport_re/emulator/objects.h"

namespace ioreport::emulator {
namespace {

constexpr std::uint64_t handle_stride = 16;
constexpr std::uint64_t object_overhead = 96;

/// What a compiler emits for CFSTR().
struct ConstantString {
  static constexpr std::uint32_t ascii = 0x7C8;

  Address isa = 0;
  std::uint32_t flags = ascii;
  std::uint32_t padding = 0;
  Address text = 0;
  std::uint64_t length = 0;
};

std::uint64_t host_size(const Object& object) {
  if (const auto* text = std::get_if<std::string>(&object))
    return text->size();
  if (const auto* items = std::get_if<Array>(&object))
    return items->size() * sizeof(Ref);
  std::uint64_t size = 0;
  if (const auto* entries = std::get_if<Dictionary>(&object))
    for (const auto& [key, value] : *entries)
      size += key.size() + object_overhead;
  return size;
}

} // namespace

Ref make_constant_string(Machine& machine, const std::string& text) {
  const ConstantString record{.text = machine.allocate(text.size() + 1), .length = text.size()};
  machine.write_c_string(record.text, text);
  const Address address = machine.allocate(sizeof record);
  machine.store(address, record);
  return address;
}

Objects::Objects(Machine& machine) : machine_(machine), handles_{false, true} {}

Ref Objects::add(Object object) {
  machine_.spend_memory(object_overhead + host_size(object));
  handles_.push_back(std::move(object));
  return first_handle + ((handles_.size() - 1) * handle_stride);
}

Ref Objects::add_data(std::span<const std::byte> bytes) {
  const Data data{machine_.allocate(bytes.size()), bytes.size()};
  machine_.write(data.start, bytes);
  return add(data);
}

void Objects::add_instance(Address address, Instance instance) { in_memory_.emplace(address, instance); }

std::string Objects::read_constant_string(Address address) {
  const auto record = machine_.load<ConstantString>(address);
  if (record.flags != ConstantString::ascii)
    throw Unsupported("it uses a constant object at {:#x} that is not an ASCII string", address);
  machine_.spend_memory(record.length);
  const std::vector<std::byte> bytes = machine_.read(record.text, record.length);
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

Object& Objects::operator[](Ref ref) {
  if (const std::uint64_t index = (ref - first_handle) / handle_stride; index < handles_.size())
    return handles_[index];
  if (ref == 0)
    throw Crash("it passes NULL to CoreFoundation");
  if (!in_memory_.contains(ref))
    in_memory_.emplace(ref, read_constant_string(ref));
  return in_memory_.at(ref);
}

const std::string& Objects::text(Ref string) {
  const auto& value = as<std::string>(string);
  machine_.spend_instructions(value.size() / 8);
  return value;
}

std::vector<std::byte> Objects::bytes(Ref data) { return machine_.read(as<Data>(data).start, as<Data>(data).size); }

Ref Objects::from_json(const Json& json) { return from_property(vectors::to_property(json)); }

Ref Objects::from_property(const Property& property) {
  return std::visit(
      [&]<typename T>(const T& value) -> Ref {
        if constexpr (std::is_same_v<T, std::monostate>) {
          return 0;
        } else if constexpr (std::is_same_v<T, bool>) {
          return value ? true_ref : false_ref;
        } else if constexpr (std::is_same_v<T, Property::Data>) {
          return add_data(value);
        } else if constexpr (std::is_same_v<T, Property::Array>) {
          Array items;
          for (const Property& item : value)
            items.push_back(from_property(item));
          return add(std::move(items));
        } else if constexpr (std::is_same_v<T, Property::Dictionary>) {
          Dictionary entries;
          for (const auto& [key, item] : value)
            entries[key] = from_property(item);
          return add(std::move(entries));
        } else {
          return add(value);
        }
      },
      property.value);
}

Json Objects::to_json(Ref ref, int depth) {
  if (ref == 0)
    return nullptr;
  if (depth > vectors::deepest_nesting / 2)
    throw Crash("its result contains itself, or is nested too deeply");
  machine_.spend_memory(object_overhead + host_size((*this)[ref])); // an object may occur many times over
  return std::visit(
      [&]<typename T>(const T& value) -> Json {
        if constexpr (std::is_same_v<T, Data>) {
          machine_.spend_memory(value.size);
          return vectors::data_json(bytes(ref));
        } else if constexpr (std::is_same_v<T, Array>) {
          Json items = Json::array();
          for (const Ref item : value)
            items.push_back(to_json(item, depth + 1));
          return items;
        } else if constexpr (std::is_same_v<T, Dictionary>) {
          Json entries = Json::object();
          for (const auto& [key, item] : value)
            entries[key] = to_json(item, depth + 1);
          return entries;
        } else if constexpr (std::is_same_v<T, CfError>) {
          return {{"code", vectors::hex_word(static_cast<std::uint32_t>(value.code))},
                  {"reason", to_json(value.reason, depth + 1)}};
        } else if constexpr (std::is_same_v<T, Instance>) {
          return "<instance>";
        } else {
          return vectors::property_json({value});
        }
      },
      (*this)[ref]);
}

} // namespace ioreport::emulator
