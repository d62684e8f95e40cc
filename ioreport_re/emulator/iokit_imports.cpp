// IOKit, passed on to the same scripted registry and hub that our own library is given.

#include "ioreport_re/core/service.h"
#include "ioreport_re/emulator/imports.h"

namespace ioreport::emulator {
namespace {

constexpr std::uint32_t most_scalars = 16; // io_scalar_inband64_t

template <typename T>
IoStatus store_result(Guest& guest, Address out, const IoResult<T>& result) {
  if (result)
    guest.machine.store(out, *result);
  return result.error_or(0);
}

Property::Dictionary to_matching(Guest& guest, Ref ref) {
  const Property matching = vectors::to_property(guest.objects.to_json(ref));
  if (const auto* dictionary = matching.as<Property::Dictionary>())
    return *dictionary;
  throw Crash("it matches services with something that is not a dictionary");
}

Ref class_matching(Guest& guest, Address name) {
  return guest.objects.from_json(vectors::property_json({match_class(guest.machine.read_c_string(name))}));
}

IoStatus entry_name(Guest& guest, Port entry, Address out) {
  constexpr std::size_t longest = 127; // io_name_t
  const IoResult<std::string> name = guest.iokit.entry_name(entry);
  if (name)
    guest.machine.write_c_string(out, name->substr(0, longest));
  return name.error_or(0);
}

Ref entry_property(Guest& guest, Port entry, Ref key) {
  const Property value = guest.iokit.property(entry, guest.objects.text(key)).value_or(Property{});
  return guest.objects.from_json(vectors::property_json(value));
}

IoStatus call_method(Guest& guest, Port connection, std::uint32_t selector, Address scalars_in,
                     std::uint32_t scalars_in_count, Address struct_in, std::uint64_t struct_in_size,
                     Address scalars_out, Address scalars_out_count) {
  const std::uint32_t wanted = scalars_out_count == 0 ? 0 : guest.machine.load<std::uint32_t>(scalars_out_count);
  if (scalars_in_count > most_scalars || wanted > most_scalars)
    throw Crash("it passes IOKit more than {} numbers", most_scalars);
  std::vector<std::uint64_t> inputs(scalars_in_count);
  for (std::size_t index = 0; index < inputs.size(); ++index)
    inputs[index] = guest.machine.load(scalars_in + (index * 8));
  guest.machine.spend_memory(struct_in_size); // the log keeps it
  std::vector<std::uint64_t> outputs(wanted);
  const IoResult<MethodReply> reply =
      guest.iokit.call(connection, {selector, inputs, guest.machine.read(struct_in, struct_in_size), outputs});
  if (!reply)
    return reply.error();
  guest.machine.write(scalars_out, std::as_bytes(std::span(outputs).first(reply->scalar_count)));
  if (scalars_out_count != 0)
    guest.machine.store(scalars_out_count, static_cast<std::uint32_t>(reply->scalar_count));
  guest.machine.write(guest.hub_mapping, guest.hub_buffer);
  return 0;
}

IoStatus call_scalar_method(Guest& guest, Port connection, std::uint32_t selector, Address scalars_in,
                            std::uint32_t scalars_in_count, Address scalars_out, Address scalars_out_count) {
  return call_method(guest, connection, selector, scalars_in, scalars_in_count, 0, 0, scalars_out, scalars_out_count);
}

IoStatus map_memory(Guest& guest, Port connection, std::uint32_t type, Port /*task*/, Address address_out,
                    Address size_out) {
  const IoResult<std::span<const std::byte>> buffer = guest.iokit.map_memory(connection, type);
  if (!buffer)
    return buffer.error();
  guest.hub_buffer = *buffer;
  guest.hub_mapping = guest.machine.allocate(buffer->size());
  guest.machine.store(address_out, guest.hub_mapping);
  guest.machine.store<std::uint64_t>(size_out, buffer->size());
  return 0;
}

void unmap_memory(Guest& guest, Port connection, std::uint32_t type, Port /*task*/, Address address) {
  if (address != 0)
    guest.iokit.unmap_memory(connection, type, guest.hub_buffer.data());
}

} // namespace

Imports iokit_imports() {
  return {
      {"IOServiceMatching", class_matching},
      {"IOServiceGetMatchingService",
       [](Guest& guest, Port, Ref matching) { return guest.iokit.matching_service(to_matching(guest, matching)); }},
      {"IOServiceGetMatchingServices",
       [](Guest& guest, Port, Ref matching, Address out) {
         return store_result(guest, out, guest.iokit.matching_services(to_matching(guest, matching)));
       }},
      {"IOIteratorNext", [](Guest& guest, Port iterator) { return guest.iokit.iterator_next(iterator); }},
      {"IOIteratorIsValid", [](Guest& guest, Port iterator) { return guest.iokit.iterator_is_valid(iterator); }},
      {"IOObjectRelease", [](Guest& guest, Port object) { guest.iokit.release(object); }},
      {"IOObjectGetUserRetainCount", [](Guest&, Port object) { return object != 0 ? 1 : 0; }},
      {"IORegistryEntryGetName", entry_name},
      {"IORegistryEntryGetRegistryEntryID",
       [](Guest& guest, Port entry, Address out) { return store_result(guest, out, guest.iokit.entry_id(entry)); }},
      {"IORegistryEntryCreateCFProperty", entry_property},
      {"IOServiceOpen", [](Guest& guest, Port service, Port, std::uint32_t type,
                           Address out) { return store_result(guest, out, guest.iokit.open(service, type)); }},
      {"IOServiceClose", [](Guest& guest, Port connection) { guest.iokit.close(connection); }},
      {"IOConnectCallMethod", call_method},
      {"IOConnectCallScalarMethod", call_scalar_method},
      {"IOConnectMapMemory", map_memory},
      {"IOConnectMapMemory64", map_memory},
      {"IOConnectUnmapMemory", unmap_memory},
      {"IOConnectUnmapMemory64", unmap_memory},
  };
}

} // namespace ioreport::emulator
