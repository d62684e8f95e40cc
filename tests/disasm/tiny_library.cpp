#include "tests/disasm/tiny_library.h"

#include "support/byte_writer.h"

#include <algorithm>
#include <utility>

namespace uncache::test {
namespace {

using namespace macho;
using Segment64 = SegmentCommand<std::uint64_t>;
using Section64 = SectionHeader<std::uint64_t>;

constexpr std::uint32_t linkedit = 0x2000;

std::array<char, 16> fixed(std::string_view name) {
  std::array<char, 16> field{};
  std::ranges::copy(name, field.begin());
  return field;
}

std::uint32_t size_of(const auto& bytes) { return static_cast<std::uint32_t>(bytes.size()); }

} // namespace

std::string TinyLibrary::bytes() const {
  std::string code;
  ByteWriter records, names, starts;
  names.c_string(" ");
  Address previous = base;
  for (const Function& function : functions) {
    const Address address = text + code.size();
    if (!function.name.empty())
      records.write(Nlist<std::uint64_t>{size_of(names), n_sect, 1, 0, address});
    names.c_string(function.name);
    starts.uleb(address - std::exchange(previous, address));
    code += function.code;
  }

  const std::uint32_t tables = size_of(records) + size_of(names) + size_of(starts);
  const auto section = [](std::string_view name, Address address, std::uint64_t size, std::uint32_t flags) {
    return Section64{fixed(name), fixed("__TEXT"), address, size, static_cast<std::uint32_t>(address - base), 0, 0, 0,
                     flags};
  };
  ByteWriter commands;
  commands.write(Segment64{lc_segment_64, sizeof(Segment64) + (4 * sizeof(Section64)), fixed("__TEXT"), base, linkedit,
                           0, linkedit, 5, 5, 4, 0},
                 section("__text", text, code.size(), s_attr_pure_instructions),
                 section("__oslogstring", log_strings, log_string_bytes.size(), s_cstring_literals),
                 section("__dof_tiny", dof, dof_bytes.size(), s_dtrace_dof),
                 section("__got", got, 0x20, s_non_lazy_symbol_pointers),
                 Segment64{lc_segment_64, sizeof(Segment64), fixed("__LINKEDIT"), base + linkedit, tables, linkedit,
                           tables, 1, 1, 0, 0},
                 SymtabCommand{lc_symtab, sizeof(SymtabCommand), linkedit, size_of(records) / 16,
                               linkedit + size_of(records), size_of(names)},
                 LinkeditDataCommand{lc_function_starts, sizeof(LinkeditDataCommand),
                                     linkedit + tables - size_of(starts), size_of(starts)});

  ByteWriter file;
  file.write(MachHeader{mh_magic_64, cpu, 0, 6, 4, size_of(commands), 0}, std::uint32_t{0});
  file.append(commands.bytes());
  const auto place = [&](Address address, std::span<const std::byte> contents) {
    file.zeros(address - base - file.size());
    file.append(contents);
  };
  place(text, std::as_bytes(std::span(code)));
  place(log_strings, std::as_bytes(std::span(log_string_bytes)));
  place(dof, std::as_bytes(std::span(dof_bytes)));
  place(base + linkedit, records.bytes());
  file.append(names.bytes());
  file.append(starts.bytes());
  return std::string(ByteView(file.bytes(), "file").text());
}

std::string words(std::initializer_list<std::uint32_t> values) {
  return std::string(ByteView(std::as_bytes(std::span(values)), "words").text());
}

} // namespace uncache::test
