#pragma once

#include "ioreport_re/core/property.h"

#include <cstddef>
#include <cstdint>
#include <expected>
#include <optional>
#include <span>
#include <string>

namespace ioreport {

/// A registry entry, an iterator or a connection. 0 is none.
using Port = std::uint32_t;

/// An IOReturn or kern_return_t.
using IoStatus = std::uint32_t;
template <typename T = void>
using IoResult = std::expected<T, IoStatus>;

/// The arguments of IOConnectCallMethod.
struct MethodCall {
  std::uint32_t selector = 0;
  std::span<const std::uint64_t> scalars_in{};
  std::span<const std::byte> struct_in{};
  std::span<std::uint64_t> scalars_out{};
  std::span<std::byte> struct_out{};
};

/// How much of MethodCall's outputs the driver filled.
struct MethodReply {
  std::size_t scalar_count = 0;
  std::size_t struct_size = 0;
};

/// The part of IOKitLib that we use, one method per function. ioreport_re/darwin implements it on the real thing.
/// Use it through Service and Connection (service.h), which own the ports.
class IoKit {
public:
  virtual ~IoKit() = default;

  virtual Port matching_service(const Property::Dictionary& matching) = 0;
  /// An iterator, which may be 0 if nothing matches.
  virtual IoResult<Port> matching_services(const Property::Dictionary& matching) = 0;
  virtual Port entry_from_path(const std::string& path) = 0;
  virtual IoResult<Port> child_iterator(Port entry, const std::string& plane) = 0;
  virtual Port iterator_next(Port iterator) = 0;
  virtual bool iterator_is_valid(Port iterator) = 0;
  virtual void release(Port object) noexcept = 0;

  virtual IoResult<std::string> entry_name(Port entry) = 0;
  virtual IoResult<std::uint64_t> entry_id(Port entry) = 0;
  virtual std::optional<Property> property(Port entry, const std::string& key) = 0;
  virtual IoResult<Property> properties(Port entry) = 0;

  virtual IoResult<Port> open(Port service, std::uint32_t type) = 0;
  virtual void close(Port connection) noexcept = 0;
  virtual IoResult<MethodReply> call(Port connection, const MethodCall& method) = 0;
  virtual IoResult<std::span<const std::byte>> map_memory(Port connection, std::uint32_t memory_type) = 0;
  virtual void unmap_memory(Port connection, std::uint32_t memory_type, const std::byte* address) noexcept = 0;
};

} // namespace ioreport
