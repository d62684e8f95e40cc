#include "extract/passes.h"

#include "symbols/code_map.h"

// The builder leaves x86_64 calls alone, and points RIP-relative operands at shared slots. They are found without
// decoding: by an opcode that compilers use on a GOT slot, and a displacement that lands exactly on a shared one.
namespace uncache::extract {
namespace {

/// If the bytes before the ModRM byte at `at` are such an opcode, the size of the immediate that ends the instruction.
std::optional<unsigned> immediate_size(ByteView code, std::uint64_t at) {
  const auto before = [&](std::uint64_t count) { return at >= count ? code.read<std::uint8_t>(at - count) : 0U; };
  const auto is_wide = [&](std::uint64_t count) { return (before(count) & 0xF8) == 0x48; }; // REX.W
  const unsigned opcode = before(1);
  if (opcode == 0xFF) // call, jmp, push
    return 0;
  if (is_wide(2) && opcode == 0x83) // cmp with a constant
    return 1;
  const bool is_arithmetic = opcode < 0x40 && (opcode & 0x05) == 0x01;
  if (is_wide(2) && (is_arithmetic || opcode == 0x8B || opcode == 0x8D || opcode == 0x85))
    return 0;
  const bool is_vector_load = opcode == 0x10 || opcode == 0x12 || opcode == 0x16 || opcode == 0x6E || opcode == 0x7E;
  const bool is_cmov = (opcode & 0xF0) == 0x40 && is_wide(3);
  const bool is_escaped = before(2) == 0x0F || before(3) == 0xC5; // two-byte opcode, or VEX
  return is_escaped && (is_vector_load || is_cmov) ? std::optional(0U) : std::nullopt;
}

} // namespace

void restore_x86_64_code(Dylib& dylib, Got& got) {
  const symbols::CodeMap map(dylib.source);
  for (const macho::Section& section : dylib.source.sections) {
    if (!section.has_instructions() || StubTable::is_plain_stubs(section, dylib.source.cpu))
      continue;
    const ByteView code = dylib.source.contents(section);
    for (std::uint64_t at = 0; at + 5 <= code.size(); ++at) {
      const auto immediate = (code.read<std::uint8_t>(at) & 0xC7) == 0x05 ? immediate_size(code, at) : std::nullopt;
      if (!immediate)
        continue;
      const Address field = section.range.start + at + 1;
      const Address target = field + 4 + *immediate + code.read<std::int32_t>(at + 1);
      if (!got.is_shared_slot(target) || map.is_data(field))
        continue;
      if (const auto slot = got.replace_shared(target, field)) {
        dylib.patches.emplace_back(field, *slot - 4 - *immediate, Patch::Kind::relative);
        at += 4;
      }
    }
  }
}

} // namespace uncache::extract
