#include "extract/annex.h"

#include "support/error.h"

namespace uncache::extract {
namespace {
constexpr std::uint64_t largest_section = std::uint64_t{256} << 20; // real images need a few megabytes
} // namespace

Address Annex::add_zeros(Added kind, std::uint64_t size) {
  ByteWriter& section = contents_[std::to_underlying(kind)];
  if (section.size() + size > largest_section)
    throw Error("it would need more than {} MiB of {}", largest_section >> 20, header(kind).name);
  section.zeros(size);
  return provisional_start(kind) + section.size() - size;
}

Address Annex::add_string(Added kind, std::string_view text) {
  const Address address = add_zeros(kind, text.size() + 1);
  write(address, text);
  return address;
}

void Annex::write(Address address, std::string_view bytes) {
  const auto kind = static_cast<Added>(bits(address, 40, 8));
  contents_.at(std::to_underlying(kind)).overwrite_bytes(address - provisional_start(kind), bytes);
}

macho::Section Annex::header(Added kind) const {
  using namespace macho;
  using enum Section::Role;
  constexpr std::uint32_t instructions = s_attr_pure_instructions | s_attr_some_instructions;
  const std::uint32_t pointers = cpu_.pointer_size() == 8 ? 3 : 2;
  const auto section = [&](std::string_view name, std::uint32_t alignment, std::uint32_t flags,
                           Section::Role role = data) {
    return Section{name,  {}, {0, contents(kind).size()},          alignment,
                   flags, 0,  role == stubs ? stub_size(cpu_) : 0, role};
  };
  switch (kind) {
  case Added::stubs:
    return section(cpu_.signs_pointers() ? "__auth_stubs" : "__stubs", 2, s_symbol_stubs | instructions, stubs);
  case Added::selector_stubs:
    return section("__objc_stubs", 5, instructions, selector_stubs);
  case Added::class_names:
    return section("__objc_classname", 0, s_cstring_literals);
  case Added::selector_names:
    return section("__objc_methname", 0, s_cstring_literals);
  case Added::method_types:
    return section("__objc_methtype", 0, s_cstring_literals);
  case Added::mirrored_pages:
    return section("__mirror", 12, s_regular);
  case Added::got:
    return section("__got", pointers, s_non_lazy_symbol_pointers, got);
  case Added::auth_got:
    return section("__auth_got", pointers, s_non_lazy_symbol_pointers, got);
  case Added::auth_ptr:
    return section("__auth_ptr", pointers, s_regular, got);
  case Added::selector_references:
    return section("__objc_selrefs", pointers, s_literal_pointers | s_attr_no_dead_strip);
  case Added::protocols:
    return section("__objc_copies", pointers, s_regular);
  }
  std::unreachable();
}

} // namespace uncache::extract
