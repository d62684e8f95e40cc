#pragma once

#include "disasm/decoder.h"
#include "disasm/instruction.h"
#include "symbols/code_map.h"
#include "symbols/page_tracker.h"

#include <map>
#include <optional>
#include <span>
#include <vector>

namespace uncache::disasm {

/// The instructions of one function.
struct Body {
  Range range;
  std::vector<Instruction> instructions{}; ///< they cover the range, data included
  /// The straight runs that it calls, by address, each up to its return or its jump. Those that the compiler's
  /// outliner makes continue their caller's work on its registers.
  std::map<Address, std::vector<Instruction>> runs{};

  [[nodiscard]] std::optional<std::size_t> index_of(Address address) const;
  /// Whether it is a call, or a direct jump out of the function.
  [[nodiscard]] bool is_left_by(const Instruction& instruction) const {
    return instruction.flow == Instruction::Flow::call || (instruction.target && !range.contains(*instruction.target));
  }
};

/// The ranges into which function starts divide a section. The first may lie before any function.
[[nodiscard]] std::vector<Range> split_section(Range section, std::span<const Address> starts);

/// Reads the functions of one image. Each thread needs a CodeReader of its own.
class CodeReader {
public:
  explicit CodeReader(const symbols::CodeMap& code) : code_(&code), decoder_(code.image().cpu) {}

  [[nodiscard]] Decoder& decoder() { return decoder_; }
  /// `range` lies in one section, or else in none, as a stub island does. `tables` are further data in code, in order.
  [[nodiscard]] Body read(Range range, std::span<const Range> tables = {});

private:
  [[nodiscard]] std::vector<Instruction> sweep(Range range, std::span<const Range> tables);
  [[nodiscard]] std::vector<Instruction> read_run(Address start);
  void enter_section_of(Range range);
  void complete_pages(Body& body);

  const symbols::CodeMap* code_;
  Decoder decoder_;
  Range section_;
  ByteView bytes_;
  std::optional<symbols::PageTracker> tracker_;
};

} // namespace uncache::disasm
