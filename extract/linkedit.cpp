#include "extract/linkedit.h"

#include "extract/symbol_tables.h"

#include <algorithm>
#include <map>

namespace uncache::extract {
namespace {

using namespace macho;

/// Their data counts from the Mach-O header, and so stays valid as it is. In the linker's order.
constexpr std::array carried_over{lc_function_variants, lc_lazy_load_dylib_info, lc_function_starts, lc_data_in_code,
                                  lc_atom_info};
constexpr std::array made_anew{
    lc_symtab, lc_dysymtab, lc_dyld_info, lc_dyld_info_only, lc_dyld_chained_fixups, lc_dyld_exports_trie};
/// A builder may keep these commands, but never their data.
constexpr std::array stale{lc_encryption_info,        lc_encryption_info_64,  lc_code_signature,
                           lc_segment_split_info,     lc_dylib_code_sign_drs, lc_linker_optimization_hint,
                           lc_function_variant_fixups};

bool is_kept(const LoadCommand& command) {
  return command.type != lc_segment && command.type != lc_segment_64 &&
         !std::ranges::contains(made_anew, command.type) && !std::ranges::contains(stale, command.type);
}

bool uses_chains(const Image& source) { return source.cpu.pointer_size() == 8; }

class Builder {
public:
  Builder(const Dylib& dylib, Layout& layout) : dylib_(dylib), source_(dylib.source), layout_(layout) {}

  Linkedit build(const FixupsToWrite& fixups) && {
    const SymbolTables tables = build_symbol_tables(dylib_, layout_);
    constexpr std::uint64_t typical_bind = 64;
    contents_.reserve(tables.symbols.size() + tables.indirect.size() + tables.strings.size() +
                      source_.exports().bytes().size() + source_.linkedit_data(lc_function_starts).size() +
                      (typical_bind * fixups.binds.size()) + 4096);
    add_fixups_and_exports(fixups);
    std::map<const LoadCommand*, LinkeditDataCommand> moved;
    for (const std::uint32_t type : carried_over)
      for (const LoadCommand& command : source_.commands)
        if (command.type == type)
          moved[&command] = add_data(type, source_.linkedit_data(command).bytes());
    add_symbols(tables);

    // The new commands follow the library's identity, as they do in the linker's output.
    std::vector<OtherCommand> commands;
    for (const LoadCommand& command : source_.commands) {
      if (const auto data = moved.find(&command); data != moved.end())
        commands.push_back(encode(data->second));
      else if (is_kept(command))
        commands.emplace_back(command.type).bytes.append(command.bytes.bytes());
    }
    const bool starts_with_id = !commands.empty() && commands.front().type == lc_id_dylib;
    commands.insert_range(commands.begin() + (starts_with_id ? 1 : 0), new_commands_);
    return {std::move(contents_), std::move(commands)};
  }

private:
  struct Piece {
    std::uint32_t offset, size;
  };

  template <typename Command>
  static OtherCommand encode(Command command) {
    command.cmdsize = sizeof command;
    OtherCommand encoded{command.cmd, {}};
    encoded.bytes.write(command);
    return encoded;
  }

  Piece add(std::span<const std::byte> bytes, unsigned alignment) {
    const std::uint64_t start = contents_.size();
    if (layout_.linkedit_offset + start + bytes.size() > INT32_MAX)
      throw Error("it would be larger than 2 GiB");
    contents_.append(bytes);
    contents_.align(alignment);
    return {static_cast<std::uint32_t>(layout_.linkedit_offset + start),
            static_cast<std::uint32_t>(contents_.size() - start)};
  }
  Piece add(std::span<const std::byte> bytes) { return add(bytes, source_.cpu.pointer_size()); }

  LinkeditDataCommand add_data(std::uint32_t type, std::span<const std::byte> bytes) {
    const Piece piece = add(bytes);
    return {type, 0, piece.offset, piece.size};
  }

  void add_fixups_and_exports(const FixupsToWrite& fixups) {
    const std::span trie = source_.exports().bytes().bytes();
    if (uses_chains(source_)) {
      new_commands_.push_back(encode(add_data(lc_dyld_chained_fixups, write_chained_fixups(fixups).bytes())));
      new_commands_.push_back(encode(add_data(lc_dyld_exports_trie, trie)));
      return;
    }
    const Piece rebases = add(write_rebase_opcodes(fixups).bytes());
    const Piece binds = add(write_bind_opcodes(fixups).bytes());
    const Piece exports = trie.empty() ? Piece{} : add(trie);
    new_commands_.push_back(encode(DyldInfoCommand{.cmd = lc_dyld_info_only,
                                                   .rebase_off = rebases.offset,
                                                   .rebase_size = rebases.size,
                                                   .bind_off = binds.offset,
                                                   .bind_size = binds.size,
                                                   .export_off = exports.offset,
                                                   .export_size = exports.size}));
  }

  void add_symbols(const SymbolTables& tables) {
    const Piece symbols = add(tables.symbols.bytes(), 4);
    const Piece indirect = add(tables.indirect.bytes());
    const Piece strings = add(tables.strings.bytes());
    const auto indirect_count = static_cast<std::uint32_t>(tables.indirect.size() / 4);
    new_commands_.push_back(encode(SymtabCommand{
        lc_symtab, 0, symbols.offset, tables.locals + tables.exports + tables.imports, strings.offset, strings.size}));
    new_commands_.push_back(encode(DysymtabCommand{.cmd = lc_dysymtab,
                                                   .nlocalsym = tables.locals,
                                                   .iextdefsym = tables.locals,
                                                   .nextdefsym = tables.exports,
                                                   .iundefsym = tables.locals + tables.exports,
                                                   .nundefsym = tables.imports,
                                                   .indirectsymoff = indirect_count != 0 ? indirect.offset : 0,
                                                   .nindirectsyms = indirect_count}));
  }

  const Dylib& dylib_;
  const Image& source_;
  Layout& layout_;
  ByteWriter contents_;
  std::vector<OtherCommand> new_commands_;
};

} // namespace

std::uint64_t size_of_other_commands(const Image& source) {
  std::uint64_t size = sizeof(SymtabCommand) + sizeof(DysymtabCommand) +
                       (uses_chains(source) ? 2 * sizeof(LinkeditDataCommand) : sizeof(DyldInfoCommand));
  for (const LoadCommand& command : source.commands)
    size += is_kept(command) ? command.bytes.size() : 0;
  return size;
}

Linkedit build_linkedit(const Dylib& dylib, Layout& layout, const FixupsToWrite& fixups) {
  return Builder(dylib, layout).build(fixups);
}

} // namespace uncache::extract
