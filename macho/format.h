#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <type_traits>

// The constants and records of <mach-o/loader.h> and <mach-o/nlist.h>, under Apple's names in lower case.
namespace uncache {

/// Unslid, as the cache or the file maps it.
using Address = std::uint64_t;

struct Range {
  Address start = 0;
  std::uint64_t size = 0;

  [[nodiscard]] constexpr Address end() const { return start + size; }
  [[nodiscard]] constexpr bool contains(Address address) const { return address - start < size; }
  [[nodiscard]] constexpr bool covers(Range other) const {
    return other.start - start <= size && other.size <= size - (other.start - start);
  }
  [[nodiscard]] constexpr bool overlaps(Range other) const {
    return size != 0 && other.size != 0 && (contains(other.start) || other.contains(start));
  }
};

} // namespace uncache

namespace uncache::macho {

using Uuid = std::array<std::uint8_t, 16>;
[[nodiscard]] std::string format_uuid(const Uuid& uuid);
/// From the numbers of LC_BUILD_VERSION: "macOS", and "26.4" for 16.8.8 bits.
[[nodiscard]] std::string platform_name(std::uint32_t platform);
[[nodiscard]] std::string format_version(std::uint32_t version);

struct Cpu {
  static constexpr std::uint32_t x86_64 = 0x01000007, arm64 = 0x0100000C, arm64_32 = 0x0200000C;
  std::uint32_t type = 0;
  std::uint32_t subtype = 0;

  [[nodiscard]] bool is_arm64() const { return type == arm64 || type == arm64_32; }
  [[nodiscard]] bool is_x86_64() const { return type == x86_64; }
  /// arm64e and its successors.
  [[nodiscard]] constexpr bool signs_pointers() const { return type == arm64 && (subtype & 0xFFFFFF) >= 2; }
  [[nodiscard]] constexpr unsigned pointer_size() const { return (type & 0x01000000) != 0 ? 8 : 4; }
  [[nodiscard]] std::string name() const;
};

constexpr std::uint32_t mh_magic = 0xFEEDFACE, mh_magic_64 = 0xFEEDFACF;
constexpr std::uint32_t fat_magic = 0xCAFEBABE, fat_magic_64 = 0xCAFEBABF;
constexpr std::uint32_t mh_twolevel = 0x80, mh_nlist_outofsync_with_dyldinfo = 0x04000000;
constexpr std::uint32_t mh_dylib_in_cache = 0x80000000, mh_has_objc = 0x40000000;

constexpr std::uint32_t lc_segment = 0x1, lc_symtab = 0x2, lc_dysymtab = 0xB, lc_load_dylib = 0xC, lc_id_dylib = 0xD,
                        lc_segment_64 = 0x19, lc_uuid = 0x1B, lc_code_signature = 0x1D, lc_segment_split_info = 0x1E,
                        lc_encryption_info = 0x21, lc_encryption_info_64 = 0x2C, lc_dyld_info = 0x22,
                        lc_function_starts = 0x26, lc_data_in_code = 0x29, lc_dylib_code_sign_drs = 0x2B,
                        lc_linker_optimization_hint = 0x2E, lc_build_version = 0x32, lc_atom_info = 0x36,
                        lc_function_variants = 0x37, lc_function_variant_fixups = 0x38, lc_lazy_load_dylib_info = 0x3A,
                        lc_load_weak_dylib = 0x80000018, lc_reexport_dylib = 0x8000001F, lc_dyld_info_only = 0x80000022,
                        lc_load_upward_dylib = 0x80000023, lc_dyld_exports_trie = 0x80000033,
                        lc_dyld_chained_fixups = 0x80000034;

constexpr std::uint32_t vm_prot_read = 1, vm_prot_write = 2, vm_prot_execute = 4;

constexpr std::uint32_t s_regular = 0x0, s_zerofill = 0x1, s_cstring_literals = 0x2, s_literal_pointers = 0x5,
                        s_non_lazy_symbol_pointers = 0x6, s_lazy_symbol_pointers = 0x7, s_symbol_stubs = 0x8,
                        s_gb_zerofill = 0xC, s_dtrace_dof = 0xF, s_thread_local_zerofill = 0x12,
                        s_thread_local_variables = 0x13, s_thread_local_variable_pointers = 0x14,
                        s_init_func_offsets = 0x16;
constexpr std::uint32_t s_attr_pure_instructions = 0x80000000, s_attr_no_dead_strip = 0x10000000,
                        s_attr_some_instructions = 0x400;

constexpr std::uint8_t n_stab = 0xE0, n_pext = 0x10, n_type = 0x0E, n_ext = 0x01;
constexpr std::uint8_t n_undf = 0x0, n_abs = 0x2, n_indr = 0xA, n_sect = 0xE;
constexpr std::uint16_t n_weak_ref = 0x40, n_weak_def = 0x80;
constexpr std::uint32_t indirect_symbol_local = 0x80000000, indirect_symbol_abs = 0x40000000;

/// The library ordinals that name no dependency.
constexpr int ordinal_self = 0, ordinal_main_executable = -1, ordinal_flat_lookup = -2, ordinal_weak_lookup = -3;

/// The 64-bit header has four more bytes, which are reserved.
struct MachHeader {
  std::uint32_t magic, cputype, cpusubtype, filetype, ncmds, sizeofcmds, flags;
};

// `Word` is std::uint64_t, or std::uint32_t in a 32-bit image.
template <typename Word>
struct SegmentCommand {
  std::uint32_t cmd, cmdsize;
  std::array<char, 16> segname;
  Word vmaddr, vmsize, fileoff, filesize;
  std::uint32_t maxprot, initprot, nsects, flags;
};

template <typename Word>
struct SectionHeader {
  std::array<char, 16> sectname, segname;
  Word addr, size;
  std::uint32_t offset, align, reloff, nreloc, flags;
  std::array<std::uint32_t, sizeof(Word) == 8 ? 3 : 2> reserved;
};

template <typename Word>
struct Nlist {
  std::uint32_t n_strx;
  std::uint8_t n_type, n_sect;
  std::uint16_t n_desc;
  Word n_value;
};

struct SymtabCommand {
  std::uint32_t cmd, cmdsize, symoff, nsyms, stroff, strsize;
};

struct DysymtabCommand {
  std::uint32_t cmd, cmdsize, ilocalsym, nlocalsym, iextdefsym, nextdefsym, iundefsym, nundefsym, tocoff, ntoc,
      modtaboff, nmodtab, extrefsymoff, nextrefsyms, indirectsymoff, nindirectsyms, extreloff, nextrel, locreloff,
      nlocrel;
};

struct LinkeditDataCommand {
  std::uint32_t cmd, cmdsize, dataoff, datasize;
};

struct DyldInfoCommand {
  std::uint32_t cmd, cmdsize, rebase_off, rebase_size, bind_off, bind_size, weak_bind_off, weak_bind_size,
      lazy_bind_off, lazy_bind_size, export_off, export_size;
};

struct DataInCodeEntry {
  std::uint32_t offset;
  std::uint16_t length, kind;
};

static_assert(sizeof(SegmentCommand<std::uint64_t>) == 72 && sizeof(SegmentCommand<std::uint32_t>) == 56);
static_assert(sizeof(SectionHeader<std::uint64_t>) == 80 && sizeof(SectionHeader<std::uint32_t>) == 68);
static_assert(sizeof(Nlist<std::uint64_t>) == 16 && sizeof(Nlist<std::uint32_t>) == 12);
static_assert(sizeof(DysymtabCommand) == 80 && sizeof(DyldInfoCommand) == 48);

} // namespace uncache::macho
