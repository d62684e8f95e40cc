#pragma once

#include "disasm/analysis.h"
#include "disasm/decoder.h"
#include "disasm/operand.h"
#include "support/address_map.h"

#include <optional>
#include <string>
#include <vector>

// Code as people read it. The text in it comes from the input, and is not escaped.
namespace uncache::disasm {

struct Line {
  Address address = 0;
  std::string label{};         ///< if something branches here
  std::string label_comment{}; ///< the entries of jump tables that lead here
  Spelling spelling{};
  std::optional<Address> target{};       ///< of a direct call, jump or branch
  std::string target_name{};             ///< what follows the operands: the target's symbol, label or address
  const symbols::Name* callee = nullptr; ///< on every call and tail call
  std::optional<Address> data{};
  std::optional<Operand> operand{}; ///< what lies at `data`
  std::vector<Address> cases{};     ///< on the jump through a table
  std::string comment{};
};

struct Listing {
  Range range;
  std::optional<std::string_view> name;
  std::vector<Line> lines{};
};

/// Each thread needs a Lister of its own. A listing borrows from it.
class Lister {
public:
  explicit Lister(const macho::Image& image) : analysis_(image) {}

  [[nodiscard]] Analysis& analysis() { return analysis_; }
  /// A function, or a stretch of stubs.
  [[nodiscard]] Listing list(Range range);

private:
  struct CallText {
    std::string name;
    std::string comment;
  };
  struct DataText {
    std::optional<Operand> operand;
    std::string comment;
  };

  [[nodiscard]] Line line_of(const Instruction& instruction, ByteView bytes);
  [[nodiscard]] CallText call_text(const symbols::Name& callee, std::optional<Address> target) const;
  void note_call(Line& line, const Call& call);
  void note_branches(const Body& body, std::vector<Line>& lines);

  Analysis analysis_;
  AddressMap<CallText> calls_;
  AddressMap<DataText> data_;
};

} // namespace uncache::disasm
