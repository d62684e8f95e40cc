#pragma once

#include "extract/objc_strings.h"
#include "symbols/objc.h"

#include <optional>
#include <span>
#include <string_view>
#include <unordered_map>

namespace uncache::extract {

/// The builder points every use of a protocol at one canonical copy, outside all images. The image's own copy is still
/// there, and is found by name.
class OwnProtocols {
public:
  OwnProtocols(Dylib& dylib, ObjcStrings& strings, objc::Reader& reader, std::span<const objc::Protocol> own);

  /// The image's protocol in place of the one at `address`. One that the image lacks is copied in.
  std::optional<Address> own_copy(Address address, int depth = 0);

private:
  Address allocate(std::uint64_t size);
  void point(Address slot, std::optional<Address> target);
  void copy_text(Address slot, const objc::Text& text, Added kind);
  Address start_list(Address slot, std::uint64_t count, std::uint64_t entry_size);
  void copy_methods(Address slot, const objc::MethodList& list);
  void copy_properties(Address slot, const objc::PropertyList& list);
  void copy_into(Address copy, const objc::Protocol& protocol, int depth);

  Dylib* dylib_;
  ObjcStrings* strings_;
  objc::Reader* reader_;
  std::uint64_t width_;
  std::unordered_map<std::string_view, Address> by_name_;
};

} // namespace uncache::extract
