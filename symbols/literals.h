#pragma once

#include "macho/image.h"

#include <optional>
#include <string>
#include <string_view>

// The strings that code and data refer to.
namespace uncache::symbols {

/// The bytes of one constant CFString: class, flags, characters and length.
constexpr std::uint64_t cfstring_size(macho::Cpu cpu) { return 4 * std::uint64_t{cpu.pointer_size()}; }

/// As UTF-8, whether it is stored as that or as UTF-16.
[[nodiscard]] std::optional<std::string> read_cfstring(const macho::AddressSpace& space, Address address);

/// Whether the section holds NUL-terminated strings and nothing else.
[[nodiscard]] bool holds_c_strings(const macho::Section& section);

/// The string at `address`, if that lies in the pool into which a cache's builder moves Objective-C names and types.
[[nodiscard]] std::optional<std::string_view> read_pooled_string(const macho::AddressSpace& space, Address address);

/// The same, or if it lies in a section of C strings.
[[nodiscard]] std::optional<std::string_view> read_c_string(const macho::AddressSpace& space, Address address);

} // namespace uncache::symbols
