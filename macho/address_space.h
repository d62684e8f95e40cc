#pragma once

#include "macho/format.h"
#include "macho/pointer.h"
#include "macho/range_index.h"
#include "macho/symbol_table.h"
#include "support/byte_view.h"
#include "support/error.h"

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace uncache::macho {

class Image;

/// Bytes were needed from a file that is missing or damaged. Unlike a fault in one image, nothing can work around it.
class UnreadableFile : public Error {
public:
  using Error::Error;
};

/// The memory that images live in: one file, or a whole cache. Everything above this works on either.
/// All members may be called from several threads.
class AddressSpace {
public:
  AddressSpace() = default;
  AddressSpace(const AddressSpace&) = delete;
  AddressSpace& operator=(const AddressSpace&) = delete;
  virtual ~AddressSpace() = default;

  [[nodiscard]] Cpu cpu() const { return cpu_; }

  /// From `address` to the end of its mapping; empty if nothing is mapped there.
  /// Throws UnreadableFile if it would lie in such a file.
  [[nodiscard]] ByteView find_bytes(Address address) const {
    const Mapping* mapping = mapping_at(address);
    return mapping != nullptr ? mapping->bytes.from(address - mapping->range.start) : ByteView();
  }
  /// Throws unless all of `range` is mapped. `what` names the bytes in error messages.
  [[nodiscard]] ByteView bytes(Range range, const char* what) const;
  template <typename T>
  [[nodiscard]] T read(Address address, const char* what) const {
    return bytes({address, sizeof(T)}, what).template read<T>(0);
  }
  [[nodiscard]] std::optional<std::string_view> find_c_string(Address address) const {
    return find_bytes(address).find_c_string(0);
  }
  /// Starts fetching bytes that will soon be read, if there are any.
  void prefetch(Address address) const {
    if (const Mapping* mapping = mappings_.find(address))
      mapping->bytes.prefetch(address - mapping->range.start);
  }
  /// Whether `slot` is mapped and holds a pointer-sized zero.
  [[nodiscard]] bool is_null(Address slot) const;
  /// VM_PROT_* bits; 0 where nothing is mapped.
  [[nodiscard]] std::uint32_t protection_at(Address address) const {
    const Mapping* mapping = mapping_at(address);
    return mapping != nullptr ? mapping->protection : 0;
  }

  /// The pointer stored at `slot`, if slide info or fixups say that there is one.
  [[nodiscard]] virtual std::optional<Pointer> pointer_at(Address slot) const = 0;
  /// Appends the pointers stored in `range`, in address order.
  virtual void collect_pointers(Range range, std::vector<Fixup>& out) const = 0;
  /// What Pointer::bind indexes.
  [[nodiscard]] virtual std::span<const Bind> binds() const { return {}; }

  /// The image whose own segments hold `address`.
  [[nodiscard]] virtual const Image* image_at(Address address) const = 0;
  /// By install name or alias. For a file, the image may live in another space: its cache.
  [[nodiscard]] virtual const Image* find_image(std::string_view path) const = 0;

  [[nodiscard]] virtual bool is_cache() const { return false; }
  /// Where a function has interchangeable copies, the one that stands for all; otherwise `address`.
  [[nodiscard]] virtual Address canonical(Address address) const { return address; }
  /// What Objective-C method lists with direct names count from.
  [[nodiscard]] virtual std::optional<Address> selector_base() const { return std::nullopt; }
  /// The read-only data that a cache's builder makes for Objective-C: pooled strings, and tables.
  [[nodiscard]] virtual Range objc_pool() const { return {}; }
  /// Local symbols that were moved out of the image's own table.
  [[nodiscard]] virtual SymbolTable unmapped_symbols(const Image& /*image*/) const { return {}; }

protected:
  struct Mapping {
    Range range;
    ByteView bytes;
    std::uint32_t protection = 0;
    std::string fault{}; ///< if not empty, why the bytes cannot be had
  };

  /// Sorts the mappings, and throws if two overlap.
  void set_mappings(std::vector<Mapping> mappings);
  void set_cpu(Cpu cpu) { cpu_ = cpu; }

private:
  [[nodiscard]] const Mapping* mapping_at(Address address) const {
    const Mapping* mapping = mappings_.find(address);
    if (mapping != nullptr && !mapping->fault.empty()) [[unlikely]]
      fail(*mapping);
    return mapping;
  }
  [[noreturn]] static void fail(const Mapping& mapping);

  RangeIndex<Mapping> mappings_;
  Cpu cpu_;
};

} // namespace uncache::macho
