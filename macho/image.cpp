#include "macho/image.h"

#include "support/error.h"

#include <algorithm>

namespace uncache::macho {

Image::Image(const AddressSpace& space, Address address, std::string_view name)
    : Headers(space.find_bytes(address)), space_(&space), address_(address), name_(name),
      dependency_images_(dependencies.size()) {
  const Segment* text = segment_at(address);
  if (text == nullptr || text->range.start != address)
    throw Error("no segment starts at the Mach-O header, {:#x}", address);
}

ByteView Image::contents(const Section& section) const {
  return section.is_zero_fill() ? ByteView() : space_->bytes(section.range, "section");
}

// In a cache these offsets count from the start of whichever file holds __LINKEDIT, so go by address.
ByteView Image::linkedit(std::uint32_t offset, std::uint64_t size, const char* what) const {
  if (size == 0)
    return {};
  const Segment* segment = find_segment("__LINKEDIT");
  if (segment == nullptr || offset < segment->file_offset)
    throw Error("{}: offset {:#x} is outside __LINKEDIT", what, offset);
  return space_->bytes({segment->range.start + (offset - segment->file_offset), size}, what);
}

ByteView Image::linkedit_data(const LoadCommand& command) const {
  const auto data = command.bytes.read<LinkeditDataCommand>(0);
  return linkedit(data.dataoff, data.datasize, "LINKEDIT data");
}

ByteView Image::linkedit_data(std::uint32_t type) const {
  const LoadCommand* command = find_command(type);
  return command != nullptr ? linkedit_data(*command) : ByteView();
}

SymbolTable Image::symbols() const {
  const LoadCommand* command = find_command(lc_symtab);
  if (command == nullptr)
    return {};
  const auto table = command->bytes.read<SymtabCommand>(0);
  const std::uint64_t size = std::uint64_t{table.nsyms} * SymbolTable::record_size(cpu.pointer_size());
  return {linkedit(table.symoff, size, "symbol table"), linkedit(table.stroff, table.strsize, "symbol names"),
          cpu.pointer_size()};
}

const ExportTrie& Image::exports() const {
  return exports_.get([&] {
    for (const std::uint32_t type : {lc_dyld_info_only, lc_dyld_info})
      if (const LoadCommand* command = find_command(type)) {
        const auto info = command->bytes.read<DyldInfoCommand>(0);
        if (info.export_size != 0)
          return ExportTrie(linkedit(info.export_off, info.export_size, "export trie"), address_);
      }
    return ExportTrie(linkedit_data(lc_dyld_exports_trie), address_);
  });
}

std::vector<Address> Image::function_starts() const {
  const ByteView table = linkedit_data(lc_function_starts).named("function starts");
  std::vector<Address> starts;
  starts.reserve(table.size() / 2);
  Address start = address_;
  for (ByteCursor cursor(table); !cursor.at_end();) {
    const Address next = start + cursor.uleb();
    if (next <= start)
      break;
    starts.push_back(start = next);
  }
  return starts;
}

std::vector<Range> Image::data_in_code() const {
  std::vector<Range> ranges;
  const ByteView table = linkedit_data(lc_data_in_code);
  for (std::uint64_t at = 0; table.holds(at, sizeof(DataInCodeEntry)); at += sizeof(DataInCodeEntry)) {
    const auto entry = table.read<DataInCodeEntry>(at);
    ranges.push_back({address_ + entry.offset, entry.length});
  }
  std::ranges::sort(ranges, {}, &Range::start);
  return ranges;
}

const Image* Image::dependency(std::size_t index) const {
  if (index >= dependencies.size())
    return nullptr;
  return dependency_images_[index].get([&] { return space_->find_image(dependencies[index].path); });
}

unsigned Image::indirect_stride(const Section& section) const {
  if (section.type() == s_symbol_stubs)
    return section.stub_size;
  // A GOT whose slots the builder merged keeps its entries although it loses its type. __auth_ptr never had any.
  const bool has_entries = section.type() != s_regular || (section.first_indirect != 0 && section.name != "__auth_ptr");
  return section.role == Section::Role::got && has_entries ? cpu.pointer_size() : 0;
}

ByteView Image::indirect_table() const {
  return indirect_table_.get([&] {
    const LoadCommand* command = find_command(lc_dysymtab);
    const auto table = command != nullptr ? command->bytes.read<DysymtabCommand>(0) : DysymtabCommand{};
    return linkedit(table.indirectsymoff, 4 * std::uint64_t{table.nindirectsyms}, "indirect symbols");
  });
}

std::optional<std::uint32_t> Image::indirect_symbol(Address address) const {
  const Section* section = section_at(address);
  const unsigned stride = section != nullptr ? indirect_stride(*section) : 0;
  if (stride == 0 || (address - section->range.start) % stride != 0)
    return std::nullopt;
  const std::uint64_t offset = 4 * (section->first_indirect + ((address - section->range.start) / stride));
  const ByteView table = indirect_table();
  const auto index = table.holds(offset, 4) ? table.read<std::uint32_t>(offset) : 0;
  if (index == 0 || (index & (indirect_symbol_local | indirect_symbol_abs)) != 0)
    return std::nullopt;
  return index;
}

} // namespace uncache::macho
