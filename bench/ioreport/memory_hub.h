#pragma once

#include "ioreport_re/core/iokit.h"
#include "ioreport_re/power/snapshot.h"

namespace ioreport::bench {

/// A kernel that takes no time: all it has is an IOReportHub, whose buffer is the elements of a snapshot.
class MemoryHub final : public IoKit {
public:
  explicit MemoryHub(const Snapshot& snapshot) : snapshot_(snapshot) {}

  Port matching_service(const Property::Dictionary&) override { return 1; }
  IoResult<Port> open(Port, std::uint32_t) override { return 2; }
  IoResult<MethodReply> call(Port, const MethodCall& method) override { return MethodReply{method.scalars_out.size()}; }
  IoResult<std::span<const std::byte>> map_memory(Port, std::uint32_t) override {
    return std::as_bytes(std::span(snapshot_.elements));
  }

  IoResult<Port> matching_services(const Property::Dictionary&) override { return 0; }
  Port entry_from_path(const std::string&) override { return 0; }
  IoResult<Port> child_iterator(Port, const std::string&) override { return 0; }
  Port iterator_next(Port) override { return 0; }
  bool iterator_is_valid(Port) override { return true; }
  IoResult<std::string> entry_name(Port) override { return "IOReportHub"; }
  IoResult<std::uint64_t> entry_id(Port) override { return 1; }
  std::optional<Property> property(Port, const std::string&) override { return std::nullopt; }
  IoResult<Property> properties(Port) override { return Property{}; }
  void release(Port) noexcept override {}
  void close(Port) noexcept override {}
  void unmap_memory(Port, std::uint32_t, const std::byte*) noexcept override {}

private:
  const Snapshot& snapshot_;
};

} // namespace ioreport::bench
