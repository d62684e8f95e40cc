#include "ioreport_re/emulator/library.h"

#include "ioreport_re/emulator/imports.h"

namespace ioreport::emulator {
namespace {

namespace macho = uncache::macho;
using uncache::Error;

constexpr std::uint64_t largest_image = 8 << 20;
constexpr std::size_t most_regions = 256;
constexpr Address lowest_address = 0x1'0000'0000; // nothing lies near NULL

std::string c_name(std::string_view symbol) { return std::string(symbol.substr(symbol.starts_with('_') ? 1 : 0)); }

} // namespace

Library::Library(Machine& machine, const macho::File& file, const std::vector<binary::NamedAddress>& names)
    : machine_(machine), slide_(file.image().address() < lowest_address ? lowest_address : 0),
      stands_alone_(file.has_fixups()), variables_(make_variables(machine)) {
  const macho::Image& image = file.image();
  if (image.cpu.type != macho::Cpu::arm64)
    throw Error("it holds {} code, and the emulator runs arm64 and arm64e", image.cpu.name());
  machine.keep_allocations();
  map_pages(image, names);
  for (const macho::Segment& segment : image.segments)
    if (segment.is_own && segment.file_size != 0)
      put(segment.range.start,
          file.file_bytes().slice(segment.file_offset, std::min(segment.file_size, segment.range.size)).bytes());
  apply_fixups(file);
  if (!stands_alone_)
    bind_by_indirect_symbols(image);
  for (const auto& [address, symbol, is_slot] : names) {
    if (is_slot)
      put_pointer(address, address_of(symbol));
    else
      machine.set_trap(address + slide_, c_name(symbol));
  }
  find_functions(image);
  for (const macho::Segment& segment : image.segments)
    if (segment.is_own && (segment.protection & macho::vm_prot_write) != 0)
      initial_data_[segment.range.start + slide_] = machine.read(segment.range.start + slide_, segment.range.size);
}

// Segments that come from a cache do not start on a page, and may share one.
void Library::map_pages(const macho::Image& image, const std::vector<binary::NamedAddress>& names) {
  std::map<Address, std::uint32_t> pages;
  std::uint64_t total = 0;
  const auto add = [&](Range range, std::uint32_t protection) {
    if (!Range{0, Machine::private_space - slide_}.covers(range))
      throw Error("the address {:#x} is beyond the emulator's memory", range.start);
    total += range.size;
    if (total > largest_image)
      throw Error("it is larger than {} MiB", largest_image >> 20);
    for (Address page = uncache::align_down(range.start, Machine::page_size); page < range.end();
         page += Machine::page_size)
      pages[page + slide_] |= protection;
  };
  for (const macho::Segment& segment : image.segments)
    if (segment.is_own)
      add(segment.range, segment.protection);
  for (const binary::NamedAddress& name : names)
    add({name.address, 8}, name.is_slot ? macho::vm_prot_read : macho::vm_prot_execute);

  std::size_t regions = 0;
  for (auto page = pages.begin(); page != pages.end();) {
    const std::uint32_t protection = page->second;
    Range run{page->first, 0};
    for (; page != pages.end() && page->first == run.end() && page->second == protection; ++page)
      run.size += Machine::page_size;
    if (++regions > most_regions)
      throw Error("it and its names lie in more than {} separate places", most_regions);
    machine_.map(run, protection);
  }
}

void Library::apply_fixups(const macho::File& file) {
  for (const auto& [slot, pointer] : file.fixups()) {
    if (pointer.is_bind()) {
      const macho::Bind& bind = file.binds()[pointer.bind];
      put_pointer(slot, address_of(bind.symbol) + bind.addend + pointer.target);
    } else {
      put_pointer(slot, (pointer.target + slide_) | (Address{pointer.top_byte} << 56));
    }
  }
}

// Without fixups, the indirect symbol table is all that names the stubs and the GOT.
void Library::bind_by_indirect_symbols(const macho::Image& image) {
  const macho::SymbolTable symbols = image.symbols();
  for (const macho::Section& section : image.sections) {
    const unsigned stride = image.indirect_stride(section);
    for (Address entry = section.range.start; stride != 0 && section.range.covers({entry, stride}); entry += stride) {
      const std::optional<std::uint32_t> index = image.indirect_symbol(entry);
      if (!index || !symbols[*index].is(macho::n_undf))
        continue;
      if (section.is_stubs())
        machine_.set_trap(entry + slide_, c_name(symbols.name(*index)));
      else
        put_pointer(entry, address_of(symbols.name(*index)));
    }
  }
}

// Apple's extractor leaves the export trie empty, and a stripped file has nothing else.
void Library::find_functions(const macho::Image& image) {
  const auto add = [&](std::string_view symbol, Address address) {
    if (const macho::Section* section = image.section_at(address); section != nullptr && section->has_instructions())
      functions_.emplace(c_name(symbol), address + slide_);
  };
  image.exports().for_each([&](std::string_view name, const macho::Export& found) { add(name, found.address); });
  const macho::SymbolTable symbols = image.symbols();
  for (std::uint32_t index = 0; index < symbols.size(); ++index)
    if (const macho::Symbol symbol = symbols.unnamed(index); symbol.is(macho::n_sect) && symbol.is_external())
      add(symbols.name(index), symbol.value);
}

Address Library::address_of(std::string_view symbol) {
  const auto variable = variables_.find(c_name(symbol));
  return variable != variables_.end() ? variable->second : machine_.trap_for(c_name(symbol));
}

void Library::put(Address unslid, std::span<const std::byte> bytes) { machine_.write(unslid + slide_, bytes); }

void Library::put_pointer(Address unslid, Address target) { put(unslid, std::as_bytes(std::span(&target, 1))); }

void Library::reset() {
  for (const auto& [address, bytes] : initial_data_)
    machine_.write(address, bytes);
}

} // namespace ioreport::emulator
