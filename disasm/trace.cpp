#include "disasm/trace.h"

#include "disasm/registers.h"

#include <algorithm>
#include <memory>
#include <set>

namespace uncache::disasm {
namespace {

using Flow = Instruction::Flow;

constexpr std::size_t most_instructions = 1 << 17;  // registers are not followed through a longer function
constexpr std::uint64_t steps_per_instruction = 64; // keeps the work linear; real code needs about two
constexpr std::uint64_t most_entries = 1 << 14;

/// Keeps, for each instruction that can be jumped to, what all paths to it agree on, until nothing changes.
class Tracer {
public:
  Tracer(const symbols::CodeMap& code, const Body& body)
      : code_(&code), body_(&body), is_label_(body.instructions.size()), entries_(body.instructions.size()),
        steps_left_(steps_per_instruction * (body.instructions.size() + 1024)) {}

  /// False if the function is too tangled.
  bool settle();
  /// Where nothing has settled, each instruction is taken on its own.
  [[nodiscard]] Trace report(bool is_settled) const;

private:
  void reach(std::size_t index, const Registers& registers);
  void reach_case(Address target, const Registers& registers);
  void walk(std::size_t start);
  void apply_run(const Instruction& instruction, Registers& registers) const;
  void step(const Instruction& instruction, Registers& registers) const;
  void spend(std::uint64_t steps) { steps_left_ -= std::min(steps_left_, steps); }
  [[nodiscard]] std::optional<std::uint64_t> entry_count(const Value& table) const;
  [[nodiscard]] std::vector<Address> table_targets(const Value& table) const;
  [[nodiscard]] std::optional<Call> call_at(const Instruction& instruction, Registers registers) const;

  const symbols::CodeMap* code_;
  const Body* body_;
  std::vector<bool> is_label_;
  std::vector<std::unique_ptr<Registers>> entries_;
  std::set<std::size_t> pending_;
  std::uint64_t steps_left_;
};

void Tracer::reach(std::size_t index, const Registers& registers) {
  if (!entries_[index])
    entries_[index] = std::make_unique<Registers>(registers);
  else if (!entries_[index]->merge(registers))
    return;
  pending_.insert(index);
}

// A case may begin in the middle of a block that has been walked already.
void Tracer::reach_case(Address target, const Registers& registers) {
  const auto index = body_->index_of(target);
  if (!index)
    return;
  if (!is_label_[*index]) {
    std::size_t block = *index;
    while (!is_label_[block])
      --block;
    spend(*index - block);
    if (entries_[block])
      pending_.insert(block);
    is_label_[*index] = true;
  }
  reach(*index, registers);
}

void Tracer::apply_run(const Instruction& instruction, Registers& registers) const {
  if (const auto run = instruction.target ? body_->runs.find(*instruction.target) : body_->runs.end();
      run != body_->runs.end())
    for (const Instruction& inner : run->second)
      registers.apply(inner);
}

bool returns_at_once(const Body& body, const Instruction& call) {
  const auto run = call.target ? body.runs.find(*call.target) : body.runs.end();
  return run != body.runs.end() && run->second.back().flow == Flow::stop;
}

void Tracer::step(const Instruction& instruction, Registers& registers) const {
  registers.apply(instruction);
  if (instruction.flow != Flow::call)
    return;
  apply_run(instruction, registers);
  if (!returns_at_once(*body_, instruction))
    registers.forget_caller_saved();
}

void Tracer::walk(std::size_t start) {
  using enum Instruction::Condition;
  Registers registers = *entries_[start];
  for (std::size_t i = start; i < body_->instructions.size(); ++i) {
    if (i != start && is_label_[i]) {
      reach(i, registers);
      return;
    }
    const Instruction& instruction = body_->instructions[i];
    spend(1);
    if (instruction.flow == Flow::jump && instruction.through)
      for (const Address target : table_targets(registers[*instruction.through])) {
        spend(1);
        reach_case(target, registers);
      }
    if (const auto taken =
            instruction.target && !body_->is_left_by(instruction) ? body_->index_of(*instruction.target) : std::nullopt)
      reach(*taken, instruction.condition == no_higher ? registers.if_no_higher() : registers);
    if (instruction.condition == higher)
      registers = registers.if_no_higher();
    if (!instruction.falls_through())
      return;
    step(instruction, registers);
  }
}

bool Tracer::settle() {
  const std::vector<Instruction>& instructions = body_->instructions;
  if (instructions.size() > most_instructions)
    return false;
  std::vector<std::size_t> block_starts; // those that no instruction falls into, once padding is skipped
  for (bool is_cut_off = true; const Instruction& instruction : instructions) {
    if (const auto label =
            instruction.target && !body_->is_left_by(instruction) ? body_->index_of(*instruction.target) : std::nullopt)
      is_label_[*label] = true;
    const std::size_t index = &instruction - instructions.data();
    if (is_cut_off && (index == 0 || !instruction.is_nop)) {
      block_starts.push_back(index);
      is_label_[index] = true;
      is_cut_off = false;
    }
    is_cut_off |= !instruction.falls_through();
  }
  // Nothing is known at the entry, nor at a block that nothing visibly leads to, such as a landing pad.
  for (const std::size_t start : block_starts) {
    if (!entries_[start])
      reach(start, Registers());
    while (!pending_.empty() && steps_left_ != 0)
      walk(pending_.extract(pending_.begin()).value());
  }
  return steps_left_ != 0;
}

std::optional<std::uint64_t> Tracer::entry_count(const Value& table) const {
  if (table.count != 0)
    return table.count;
  const std::vector<Range>& marked = code_->data_in_code();
  const auto found = std::ranges::lower_bound(marked, table.number, {}, &Range::start);
  if (found == marked.end() || found->start != table.number)
    return std::nullopt;
  return found->size / table.width;
}

/// Of a table of unknown length, all that may belong to it: a path too many only loses knowledge.
std::vector<Address> Tracer::table_targets(const Value& table) const {
  std::vector<Address> targets;
  if (table.kind != Value::Kind::case_address)
    return targets;
  const ByteView bytes = code_->image().space().find_bytes(table.number);
  const auto count = entry_count(table);
  for (std::uint64_t i = 0; i < std::min(count.value_or(most_entries), most_entries); ++i) {
    if (!bytes.holds(i * table.width, table.width))
      break;
    const std::uint64_t raw = table.width == 1   ? bytes.read<std::uint8_t>(i)
                              : table.width == 2 ? bytes.read<std::uint16_t>(2 * i)
                                                 : bytes.read<std::uint32_t>(4 * i);
    const Address target = table.base + ((table.is_signed ? signed_bits(raw, 0, 8 * table.width) : raw) << table.shift);
    if (!count && !body_->range.contains(target))
      break;
    targets.push_back(target);
  }
  return targets;
}

std::optional<Call> Tracer::call_at(const Instruction& instruction, Registers registers) const {
  Call call{.site = instruction.address, .is_tail = instruction.flow != Flow::call, .target = instruction.target};
  const Value callee = instruction.through ? registers[*instruction.through]
                       : instruction.data  ? Value{Value::Kind::loaded, instruction.data->address}
                                           : Value{};
  if (callee.kind == Value::Kind::loaded && is_got_slot(code_->image(), callee.number))
    call.slot = callee.number;
  else if (callee.kind == Value::Kind::constant && callee.number != 0 && !body_->range.contains(callee.number))
    call.target = callee.number;
  else if (!body_->is_left_by(instruction))
    return std::nullopt;
  apply_run(instruction, registers);
  call.returns_at_once = returns_at_once(*body_, instruction);
  for (Register i = 0; i < Call::argument_count; ++i)
    if (registers[i].kind == Value::Kind::constant)
      call.arguments[i] = registers[i].number;
  return call;
}

Trace Tracer::report(bool is_settled) const {
  Trace result;
  Registers registers;
  for (std::size_t i = 0; const Instruction& instruction : body_->instructions) {
    if (is_settled && entries_[i])
      registers = *entries_[i];
    else if (!is_settled || is_label_[i])
      registers.forget_all();
    ++i;
    const Value table =
        instruction.flow == Flow::jump && instruction.through ? registers[*instruction.through] : Value{};
    if (table.kind == Value::Kind::case_address) {
      std::vector<Address> targets = table_targets(table);
      if (!targets.empty() && targets.size() == entry_count(table))
        result.tables.push_back(
            {instruction.address, {table.number, targets.size() * table.width}, std::move(targets)});
    } else if (instruction.flow == Flow::call || instruction.flow == Flow::jump || body_->is_left_by(instruction)) {
      if (const auto call = call_at(instruction, registers))
        result.calls.push_back(*call);
    }
    if (instruction.condition == Instruction::Condition::higher)
      registers = registers.if_no_higher();
    step(instruction, registers);
    if (const Operation& operation = instruction.operation;
        operation.kind == Operation::Kind::insert && registers[operation.to].kind == Value::Kind::constant)
      result.constants.push_back({instruction.address, registers[operation.to].number});
  }
  return result;
}

} // namespace

Trace trace(const symbols::CodeMap& code, const Body& body) {
  Tracer tracer(code, body);
  return tracer.report(tracer.settle());
}

bool is_got_slot(const macho::Image& image, Address slot) {
  if (!image.contains(slot))
    return true; // code reaches the variables of other images only by way of a GOT
  const macho::Section* section = image.section_at(slot);
  return section != nullptr && section->role == macho::Section::Role::got &&
         section->type() != macho::s_thread_local_variable_pointers;
}

} // namespace uncache::disasm
