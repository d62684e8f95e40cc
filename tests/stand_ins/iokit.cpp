#include "tests/stand_ins/iokit.h"

#include <algorithm>
#include <cstring>
#include <deque>
#include <set>

namespace stand_in {
namespace {

using ioreport::IoStatus;
using ioreport::Port;
using Iterator = std::deque<const Entry*>;
using Client = std::unique_ptr<UserClient>;

constexpr Port this_task = 0x203; // libSystem's mach_task_self_

struct Handles {
  std::map<Port, std::variant<const Entry*, Iterator, Client>> ports;
  std::multiset<const std::byte*> mappings;
  Port last = 0x1000;
};

Handles& handles() {
  static auto* all = new Handles; // static destructors may still give ports back
  return *all;
}

Port add_port(auto target) {
  handles().ports.emplace(++handles().last, std::move(target));
  return handles().last;
}

// These run under C callers that catch nothing from them, so a wrong port ends the program.
template <typename T>
T& at(Port port) noexcept {
  const auto found = handles().ports.find(port);
  T* target = found == handles().ports.end() ? nullptr : std::get_if<T>(&found->second);
  if (target == nullptr)
    std::abort();
  return *target;
}

bool matches(const Entry& entry, const Property& matching) {
  const auto* class_name = matching.find<std::string>("IOProviderClass");
  const auto* name = matching.find<std::string>("IONameMatch");
  const auto* properties = matching.find<Property::Dictionary>("IOPropertyMatch");
  const auto has = [&](const auto& wanted) { return std::ranges::contains(entry.properties, wanted); };
  return (class_name == nullptr || *class_name == entry.class_name) && (name == nullptr || *name == entry.name) &&
         (properties == nullptr || std::ranges::all_of(*properties, has));
}

Iterator select(const std::function<bool(const Entry&)>& wanted) {
  Iterator found;
  for (const Entry& entry : registry())
    if (wanted(entry))
      found.push_back(&entry);
  return found;
}

Iterator consume_and_match(Ref dictionary) {
  const Property matching = read(dictionary);
  CFRelease(dictionary);
  return select([&](const Entry& entry) { return matches(entry, matching); });
}

Port first_of(const Iterator& found) { return found.empty() ? 0 : add_port(found.front()); }

} // namespace

std::list<Entry>& registry() {
  static std::list<Entry> entries;
  return entries;
}

std::size_t open_handles() { return handles().ports.size() + handles().mappings.size(); }

} // namespace stand_in

using namespace stand_in;

extern "C" {

Port IOServiceGetMatchingService(Port /*main*/, Ref matching) { return first_of(consume_and_match(matching)); }

IoStatus IOServiceGetMatchingServices(Port /*main*/, Ref matching, Port* iterator) {
  const Iterator found = consume_and_match(matching);
  *iterator = found.empty() ? 0 : add_port(found); // as the kernel does
  return 0;
}

Port IORegistryEntryFromPath(Port /*main*/, const char* path) {
  return first_of(select([&](const Entry& entry) { return entry.path == path; }));
}

IoStatus IORegistryEntryGetChildIterator(Port entry, const char* plane, Port* iterator) {
  const std::string& parent = at<const Entry*>(entry)->path;
  *iterator = add_port(select([&](const Entry& child) {
    return child.path.starts_with(plane) && child.path.substr(0, child.path.rfind('/')) == parent;
  }));
  return 0;
}

Port IOIteratorNext(Port iterator) {
  auto& rest = at<Iterator>(iterator);
  const Port next = first_of(rest);
  if (next != 0)
    rest.pop_front();
  return next;
}

int IOIteratorIsValid(Port iterator) { return static_cast<int>(handles().ports.contains(iterator)); }

IoStatus IOObjectRelease(Port object) {
  if (handles().ports.erase(object) == 0)
    std::abort();
  return 0;
}

IoStatus IORegistryEntryGetName(Port entry, char* name) {
  name[at<const Entry*>(entry)->name.copy(name, 127)] = '\0';
  return 0;
}

IoStatus IORegistryEntryGetRegistryEntryID(Port entry, std::uint64_t* id) {
  *id = at<const Entry*>(entry)->id;
  return 0;
}

Ref IORegistryEntryCreateCFProperty(Port entry, Ref key, Ref /*allocator*/, std::uint32_t /*options*/) {
  const Property::Dictionary& properties = at<const Entry*>(entry)->properties;
  const auto found = properties.find(*read(key).as<std::string>());
  return found == properties.end() ? nullptr : create(found->second);
}

IoStatus IORegistryEntryCreateCFProperties(Port entry, Ref* properties, Ref /*allocator*/, std::uint32_t /*options*/) {
  *properties = create({at<const Entry*>(entry)->properties});
  return 0;
}

IoStatus IOServiceOpen(Port service, Port task, std::uint32_t /*type*/, Port* connection) {
  const Entry& entry = *at<const Entry*>(service);
  if (task != this_task || !entry.open)
    return unsupported;
  *connection = add_port(entry.open());
  return 0;
}

IoStatus IOServiceClose(Port connection) {
  at<Client>(connection).reset();
  return IOObjectRelease(connection);
}

IoStatus IOConnectCallMethod(Port connection, std::uint32_t selector, const std::uint64_t* scalars_in,
                             std::uint32_t scalars_in_count, const std::byte* struct_in, std::size_t struct_in_size,
                             std::uint64_t* scalars_out, std::uint32_t* scalars_out_count, std::byte* struct_out,
                             std::size_t* struct_out_size) {
  const IoResult<MethodReply> reply = at<Client>(connection)
                                          ->call({selector,
                                                  {scalars_in, scalars_in_count},
                                                  {struct_in, struct_in_size},
                                                  {scalars_out, *scalars_out_count},
                                                  {struct_out, *struct_out_size}});
  if (!reply)
    return reply.error();
  *scalars_out_count = static_cast<std::uint32_t>(reply->scalar_count);
  *struct_out_size = reply->struct_size;
  return 0;
}

IoStatus IOConnectMapMemory64(Port connection, std::uint32_t type, Port task, const std::byte** address,
                              std::uint64_t* size, std::uint32_t options) {
  const auto memory =
      task == this_task && options == 1 ? at<Client>(connection)->memory(type) : std::unexpected(bad_argument);
  if (!memory)
    return memory.error();
  *address = *handles().mappings.insert(memory->data());
  *size = memory->size();
  return 0;
}

IoStatus IOConnectUnmapMemory64(Port connection, std::uint32_t type, Port /*task*/, const std::byte* address) {
  if (!at<Client>(connection)->memory(type) || handles().mappings.extract(address).empty())
    return bad_argument;
  return 0;
}

} // extern "C"
