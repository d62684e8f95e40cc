#include "macho/fixup_opcodes.h"
#include "macho/fixup_writers.h"

#include "support/error.h"

namespace uncache::macho {
namespace {

void write_opcode(ByteWriter& out, std::uint8_t opcode, std::uint64_t immediate = 0) {
  out.write(static_cast<std::uint8_t>(opcode | bits(immediate, 0, 4)));
}

/// Calls `write` for each bind or each rebase, after the opcode that moves there unless the last one already did.
void for_each_place(const FixupsToWrite& input, bool binds, ByteWriter& out, auto write) {
  for (std::size_t index = 0; index < input.segments.size(); ++index) {
    const WritableSegment& segment = input.segments[index];
    Address next = 0;
    for (const Fixup& fixup : fixups_in(input.fixups, segment.range)) {
      if (fixup.pointer.is_bind() != binds)
        continue;
      if (index > 15)
        throw Error("fixup opcodes cannot name segment {}", index);
      if (fixup.slot != next) {
        write_opcode(out, binds ? bind_set_segment_and_offset_uleb : rebase_set_segment_and_offset_uleb, index);
        out.uleb(fixup.slot - segment.range.start);
      }
      store(segment, fixup.slot, static_cast<std::uint32_t>(binds ? 0 : fixup.pointer.target));
      write(fixup.pointer);
      next = fixup.slot + 4;
    }
  }
  write_opcode(out, opcode_done);
}

void select_bind(const Bind& bind, ByteWriter& out) {
  if (bind.ordinal > 0) {
    write_opcode(out, bind_set_dylib_ordinal_uleb);
    out.uleb(bind.ordinal);
  } else {
    write_opcode(out, bind_set_dylib_special_imm, bind.ordinal);
  }
  write_opcode(out, bind_set_symbol_trailing_flags_imm, bind.weak ? bind_symbol_flags_weak_import : 0);
  out.c_string(bind.symbol);
  write_opcode(out, bind_set_addend_sleb);
  out.sleb(bind.addend);
}

} // namespace

ByteWriter write_rebase_opcodes(const FixupsToWrite& input) {
  ByteWriter out;
  write_opcode(out, rebase_set_type_imm, fixup_type_pointer);
  for_each_place(input, false, out, [&](const Pointer&) { write_opcode(out, rebase_do_imm_times, 1); });
  return out;
}

ByteWriter write_bind_opcodes(const FixupsToWrite& input) {
  ByteWriter out;
  write_opcode(out, bind_set_type_imm, fixup_type_pointer);
  std::uint32_t selected = Pointer::no_bind;
  for_each_place(input, true, out, [&](const Pointer& pointer) {
    if (pointer.bind != selected)
      select_bind(input.binds[selected = pointer.bind], out);
    write_opcode(out, bind_do_bind);
  });
  return out;
}

} // namespace uncache::macho
