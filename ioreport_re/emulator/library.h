#pragma once

#include "ioreport_re/binary/names_file.h"
#include "ioreport_re/emulator/machine.h"
#include "macho/file.h"

#include <map>
#include <string>
#include <vector>

namespace ioreport::emulator {

/// A dylib in a machine's memory, with its pointers fixed up and each import bound to a trap or a variable.
class Library {
public:
  /// Throws Error if it cannot be loaded. It keeps nothing of `file`.
  Library(Machine& machine, const uncache::macho::File& file, const std::vector<binary::NamedAddress>& names);

  /// The exported functions, by their C names.
  [[nodiscard]] const std::map<std::string, Address, std::less<>>& functions() const { return functions_; }
  /// If not, its calls and loads may lead to addresses in the cache that it came from.
  [[nodiscard]] bool stands_alone() const { return stands_alone_; }

  /// Puts its variables back as they were after loading.
  void reset();

private:
  void map_pages(const uncache::macho::Image& image, const std::vector<binary::NamedAddress>& names);
  void bind_by_indirect_symbols(const uncache::macho::Image& image);
  void apply_fixups(const uncache::macho::File& file);
  void find_functions(const uncache::macho::Image& image);
  Address address_of(std::string_view symbol);
  void put(Address unslid, std::span<const std::byte> bytes);
  void put_pointer(Address unslid, Address target);

  Machine& machine_;
  std::uint64_t slide_;
  bool stands_alone_;
  std::map<std::string, Address> variables_;
  std::map<std::string, Address, std::less<>> functions_;
  std::map<Address, std::vector<std::byte>> initial_data_;
};

} // namespace ioreport::emulator
