#include "ioreport_re/darwin/system_iokit.h"

#include "ioreport_re/darwin/core_foundation.h"
#include "ioreport_re/darwin/library.h"

#include <array>

namespace ioreport::darwin {
namespace {

constexpr Port default_main_port = 0;     // kIOMainPortDefault
constexpr std::uint32_t map_anywhere = 1; // kIOMapAnywhere
constexpr std::size_t name_size = 128;    // io_name_t

/// `value` is a reference so that it is read after the call that fills it, whichever argument is evaluated first.
template <typename T>
IoResult<T> result_of(IoStatus status, const T& value) {
  return status == 0 ? IoResult<T>(value) : std::unexpected(status);
}

class SystemIoKit final : public IoKit {
public:
  // Both matching functions consume their dictionary, even when they fail.
  Port matching_service(const Property::Dictionary& matching) override {
    return matching_service_(default_main_port, cf::create({matching}).release());
  }
  IoResult<Port> matching_services(const Property::Dictionary& matching) override {
    Port iterator = 0;
    return result_of(matching_services_(default_main_port, cf::create({matching}).release(), &iterator), iterator);
  }
  Port entry_from_path(const std::string& path) override { return entry_from_path_(default_main_port, path.c_str()); }
  IoResult<Port> child_iterator(Port entry, const std::string& plane) override {
    Port iterator = 0;
    return result_of(child_iterator_(entry, plane.c_str(), &iterator), iterator);
  }
  Port iterator_next(Port iterator) override { return iterator_next_(iterator); }
  bool iterator_is_valid(Port iterator) override { return iterator_is_valid_(iterator) != 0; }
  void release(Port object) noexcept override { release_(object); }

  IoResult<std::string> entry_name(Port entry) override {
    std::array<char, name_size + 1> name{};
    const IoStatus status = entry_name_(entry, name.data());
    return result_of(status, std::string(name.data()));
  }
  IoResult<std::uint64_t> entry_id(Port entry) override {
    std::uint64_t id = 0;
    return result_of(entry_id_(entry, &id), id);
  }
  std::optional<Property> property(Port entry, const std::string& key) override {
    const cf::Owned value(property_(entry, cf::create({key}).get(), nullptr, 0));
    return value ? std::optional(cf::read(value.get())) : std::nullopt;
  }
  IoResult<Property> properties(Port entry) override {
    cf::Ref dictionary = nullptr;
    if (const IoStatus status = properties_(entry, &dictionary, nullptr, 0); status != 0)
      return std::unexpected(status);
    return cf::read(cf::Owned(dictionary).get());
  }

  IoResult<Port> open(Port service, std::uint32_t type) override {
    Port connection = 0;
    return result_of(open_(service, *task_, type, &connection), connection);
  }
  void close(Port connection) noexcept override { close_(connection); }
  IoResult<MethodReply> call(Port connection, const MethodCall& method) override {
    auto scalar_count = static_cast<std::uint32_t>(method.scalars_out.size());
    std::size_t struct_size = method.struct_out.size();
    const IoStatus status =
        call_(connection, method.selector, method.scalars_in.data(),
              static_cast<std::uint32_t>(method.scalars_in.size()), method.struct_in.data(), method.struct_in.size(),
              method.scalars_out.data(), &scalar_count, method.struct_out.data(), &struct_size);
    return result_of(status, MethodReply{scalar_count, struct_size});
  }
  IoResult<std::span<const std::byte>> map_memory(Port connection, std::uint32_t memory_type) override {
    const std::byte* address = nullptr;
    std::uint64_t size = 0;
    const IoStatus status = map_(connection, memory_type, *task_, &address, &size, map_anywhere);
    return result_of(status, std::span(address, status == 0 ? size : 0));
  }
  void unmap_memory(Port connection, std::uint32_t memory_type, const std::byte* address) noexcept override {
    unmap_(connection, memory_type, *task_, address);
  }

private:
  Library library_{iokit_path};
  const Port* task_ = library_["mach_task_self_"]; // in libSystem, on which IOKit depends
  Port (*matching_service_)(Port, cf::Ref) = library_["IOServiceGetMatchingService"];
  IoStatus (*matching_services_)(Port, cf::Ref, Port*) = library_["IOServiceGetMatchingServices"];
  Port (*entry_from_path_)(Port, const char*) = library_["IORegistryEntryFromPath"];
  IoStatus (*child_iterator_)(Port, const char*, Port*) = library_["IORegistryEntryGetChildIterator"];
  Port (*iterator_next_)(Port) = library_["IOIteratorNext"];
  int (*iterator_is_valid_)(Port) = library_["IOIteratorIsValid"];
  IoStatus (*release_)(Port) = library_["IOObjectRelease"];
  IoStatus (*entry_name_)(Port, char*) = library_["IORegistryEntryGetName"];
  IoStatus (*entry_id_)(Port, std::uint64_t*) = library_["IORegistryEntryGetRegistryEntryID"];
  cf::Ref (*property_)(Port, cf::Ref, cf::Ref, std::uint32_t) = library_["IORegistryEntryCreateCFProperty"];
  IoStatus (*properties_)(Port, cf::Ref*, cf::Ref, std::uint32_t) = library_["IORegistryEntryCreateCFProperties"];
  IoStatus (*open_)(Port, Port, std::uint32_t, Port*) = library_["IOServiceOpen"];
  IoStatus (*close_)(Port) = library_["IOServiceClose"];
  IoStatus (*call_)(Port, std::uint32_t, const std::uint64_t*, std::uint32_t, const void*, std::size_t, std::uint64_t*,
                    std::uint32_t*, void*, std::size_t*) = library_["IOConnectCallMethod"];
  IoStatus (*map_)(Port, std::uint32_t, Port, const std::byte**, std::uint64_t*,
                   std::uint32_t) = library_["IOConnectMapMemory64"];
  IoStatus (*unmap_)(Port, std::uint32_t, Port, const std::byte*) = library_["IOConnectUnmapMemory64"];
};

} // namespace

IoKit& system_iokit() {
  static SystemIoKit iokit;
  return iokit;
}

} // namespace ioreport::darwin
