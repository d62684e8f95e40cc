#pragma once

#include <cstdint>

// The opcodes of LC_DYLD_INFO, from <mach-o/loader.h>. The low four bits of each are an operand.
namespace uncache::macho {

constexpr std::uint8_t opcode_done = 0x00, fixup_type_pointer = 1, bind_symbol_flags_weak_import = 1;

constexpr std::uint8_t rebase_set_type_imm = 0x10, rebase_set_segment_and_offset_uleb = 0x20,
                       rebase_add_addr_uleb = 0x30, rebase_add_addr_imm_scaled = 0x40, rebase_do_imm_times = 0x50,
                       rebase_do_uleb_times = 0x60, rebase_do_add_addr_uleb = 0x70,
                       rebase_do_uleb_times_skipping_uleb = 0x80;

constexpr std::uint8_t bind_set_dylib_ordinal_imm = 0x10, bind_set_dylib_ordinal_uleb = 0x20,
                       bind_set_dylib_special_imm = 0x30, bind_set_symbol_trailing_flags_imm = 0x40,
                       bind_set_type_imm = 0x50, bind_set_addend_sleb = 0x60, bind_set_segment_and_offset_uleb = 0x70,
                       bind_add_addr_uleb = 0x80, bind_do_bind = 0x90, bind_do_add_addr_uleb = 0xA0,
                       bind_do_add_addr_imm_scaled = 0xB0, bind_do_uleb_times_skipping_uleb = 0xC0,
                       bind_threaded = 0xD0;

} // namespace uncache::macho
