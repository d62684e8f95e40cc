#pragma once

#include "disasm/instruction.h"
#include "support/address_map.h"
#include "support/byte_view.h"

#include <cstddef>
#include <optional>
#include <string>

struct cs_insn; // NOLINT(readability-identifier-naming): capstone names it

namespace uncache::disasm {

struct Spelling {
  std::string mnemonic;
  std::string operands; ///< without the target of a direct call, jump or branch, which is always the last
};

/// Capstone, which is opened on first use. Each thread needs a Decoder of its own.
class Decoder {
public:
  /// Throws unless it is arm64, arm64_32 or x86_64.
  explicit Decoder(macho::Cpu cpu);
  Decoder(const Decoder&) = delete;
  Decoder& operator=(const Decoder&) = delete;
  ~Decoder();

  /// The instruction that starts `bytes`, or nothing if none does.
  [[nodiscard]] std::optional<Instruction> lift(ByteView bytes, Address address);
  /// `bytes` are the instruction's own. Data, and whatever capstone does not know, is spelled as a directive.
  [[nodiscard]] Spelling spell(const Instruction& instruction, ByteView bytes);

private:
  bool decode(ByteView bytes, Address address);
  Spelling spell_anew(const Instruction& instruction, ByteView bytes);

  macho::Cpu cpu_;
  std::size_t handle_ = 0;
  cs_insn* decoded_ = nullptr;
  AddressMap<Spelling> spellings_; ///< by ARM word: capstone needs a microsecond for each, and most words recur
  std::size_t remembered_ = 0;
};

} // namespace uncache::disasm
