#pragma once

#include "macho/address_space.h"
#include "macho/fixups.h"
#include "macho/image.h"
#include "support/lazy.h"

#include <optional>
#include <string>
#include <vector>

namespace uncache::macho {

/// Whether the bytes start like a thin or fat Mach-O file.
[[nodiscard]] bool looks_like_macho(ByteView file);

struct Slice {
  Cpu cpu;
  ByteView bytes;
};

/// The architectures of a fat file, or the one of a thin file.
[[nodiscard]] std::vector<Slice> slices_of(ByteView file);

/// The slice named `architecture`. With no name, the one that fits `preferred` best, and else the newest ARM one.
[[nodiscard]] Slice choose_slice(ByteView file, std::string_view architecture = {}, Cpu preferred = {});

/// A thin Mach-O file as an address space that holds one image.
class File final : public AddressSpace {
public:
  /// `bytes` must outlive it. `libraries`, if given, is where its dependencies are looked up.
  File(ByteView bytes, std::string path, const AddressSpace* libraries = nullptr);

  [[nodiscard]] ByteView file_bytes() const { return bytes_; }
  [[nodiscard]] const Image& image() const { return *image_; }
  /// False for the output of extractors that write none. Only pointers that lead back into the file are known then.
  [[nodiscard]] bool has_fixups() const;
  /// In address order.
  [[nodiscard]] const std::vector<Fixup>& fixups() const { return all_fixups().fixups; }

  [[nodiscard]] std::optional<Pointer> pointer_at(Address slot) const override;
  void collect_pointers(Range range, std::vector<Fixup>& out) const override;
  [[nodiscard]] std::span<const Bind> binds() const override { return all_fixups().binds; }
  [[nodiscard]] const Image* image_at(Address address) const override;
  [[nodiscard]] const Image* find_image(std::string_view path) const override;

private:
  [[nodiscard]] const FileFixups& all_fixups() const;
  [[nodiscard]] std::optional<DyldInfoCommand> opcodes() const;

  ByteView bytes_;
  std::string path_;
  const AddressSpace* libraries_;
  std::optional<Image> image_;
  Lazy<FileFixups> fixups_;
};

} // namespace uncache::macho
