#pragma once

#include "ioreport_re/core/iokit.h"
#include "ioreport_re/vectors/values.h"

#include <map>
#include <vector>

namespace ioreport::vectors {

/// The registry and the hub that a vector's `env` describes. It logs the calls that vectors record.
class ScriptedIoKit final : public IoKit {
public:
  /// `env` must outlive it.
  explicit ScriptedIoKit(const Json& env) : env_(env) {}

  /// The port of a `service` argument.
  [[nodiscard]] static Port service_port(const Json& index);
  /// The calls since the last time.
  [[nodiscard]] Json take_log();

  Port matching_service(const Property::Dictionary& matching) override;
  IoResult<Port> matching_services(const Property::Dictionary& matching) override;
  Port entry_from_path(const std::string& path) override;
  IoResult<Port> child_iterator(Port entry, const std::string& plane) override;
  Port iterator_next(Port iterator) override;
  bool iterator_is_valid(Port iterator) override;
  void release(Port object) noexcept override;
  IoResult<std::string> entry_name(Port entry) override;
  IoResult<std::uint64_t> entry_id(Port entry) override;
  std::optional<Property> property(Port entry, const std::string& key) override;
  IoResult<Property> properties(Port entry) override;
  IoResult<Port> open(Port service, std::uint32_t type) override;
  void close(Port connection) noexcept override;
  IoResult<MethodReply> call(Port connection, const MethodCall& method) override;
  IoResult<std::span<const std::byte>> map_memory(Port connection, std::uint32_t memory_type) override;
  void unmap_memory(Port connection, std::uint32_t memory_type, const std::byte* address) noexcept override;

private:
  [[nodiscard]] const Json& service(Port port) const;
  /// Logs a call, and gives the status with which `env` makes `name` fail.
  IoResult<> log(const std::string& name, Json entry);

  const Json& env_;
  Json log_ = Json::array();
  std::vector<Port> matches_; ///< of the latest search
  std::size_t handed_out_ = 0;
  Property::Data mapping_;
};

} // namespace ioreport::vectors
