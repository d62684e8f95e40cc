#include "disasm/decoder.h"

#include "support/error.h"

#include <capstone/capstone.h>

#include <algorithm>
#include <array>
#include <format>
#include <span>

static_assert(CS_API_MAJOR == 5, "version 4 lacks pointer authentication, and 6 renames ARM64");

namespace uncache::disasm {
namespace {

using Kind = Operation::Kind;

struct RegisterNames {
  Register number;
  std::array<x86_reg, 5> names;
};

constexpr std::array<RegisterNames, 15> x86_registers{{
    {0, {X86_REG_RDI, X86_REG_EDI, X86_REG_DI, X86_REG_DIL}},
    {1, {X86_REG_RSI, X86_REG_ESI, X86_REG_SI, X86_REG_SIL}},
    {2, {X86_REG_RDX, X86_REG_EDX, X86_REG_DX, X86_REG_DL, X86_REG_DH}},
    {3, {X86_REG_RCX, X86_REG_ECX, X86_REG_CX, X86_REG_CL, X86_REG_CH}},
    {4, {X86_REG_R8, X86_REG_R8D, X86_REG_R8W, X86_REG_R8B}},
    {5, {X86_REG_R9, X86_REG_R9D, X86_REG_R9W, X86_REG_R9B}},
    {9, {X86_REG_RAX, X86_REG_EAX, X86_REG_AX, X86_REG_AL, X86_REG_AH}},
    {10, {X86_REG_R10, X86_REG_R10D, X86_REG_R10W, X86_REG_R10B}},
    {11, {X86_REG_R11, X86_REG_R11D, X86_REG_R11W, X86_REG_R11B}},
    {19, {X86_REG_RBX, X86_REG_EBX, X86_REG_BX, X86_REG_BL, X86_REG_BH}},
    {20, {X86_REG_RBP, X86_REG_EBP, X86_REG_BP, X86_REG_BPL}},
    {21, {X86_REG_R12, X86_REG_R12D, X86_REG_R12W, X86_REG_R12B}},
    {22, {X86_REG_R13, X86_REG_R13D, X86_REG_R13W, X86_REG_R13B}},
    {23, {X86_REG_R14, X86_REG_R14D, X86_REG_R14W, X86_REG_R14B}},
    {24, {X86_REG_R15, X86_REG_R15D, X86_REG_R15W, X86_REG_R15B}},
}};

std::optional<Register> number_of(unsigned name) {
  static constexpr auto numbers = [] {
    std::array<std::optional<Register>, X86_REG_ENDING> table{};
    for (const auto& [number, names] : x86_registers)
      for (const x86_reg one : names)
        table[one] = number;
    table[X86_REG_EFLAGS] = flags_register;
    table[X86_REG_INVALID] = std::optional<Register>();
    return table;
  }();
  return name < numbers.size() ? numbers[name] : std::nullopt;
}

std::optional<Register> register_in(const cs_x86_op& operand) {
  const bool is_whole_or_low = operand.type == X86_OP_REG && operand.reg != X86_REG_AH && operand.reg != X86_REG_BH &&
                               operand.reg != X86_REG_CH && operand.reg != X86_REG_DH;
  return is_whole_or_low ? number_of(operand.reg) : std::nullopt;
}

std::uint32_t written_by(csh handle, const cs_insn& decoded) {
  std::array<std::uint16_t, sizeof(cs_regs) / sizeof(std::uint16_t)> read{}, written{};
  std::uint8_t read_count = 0, written_count = 0;
  if (cs_regs_access(handle, &decoded, read.data(), &read_count, written.data(), &written_count) != CS_ERR_OK ||
      decoded.id == X86_INS_SYSCALL)
    return UINT32_MAX;
  std::uint32_t mask = 0;
  for (const std::uint16_t name : std::span(written).first(written_count))
    mask |= number_of(name).transform([](Register number) { return 1U << number; }).value_or(0);
  return mask;
}

Operation operation_with_memory(const cs_insn& decoded, Register to, const std::optional<DataUse>& data) {
  const std::uint8_t width = decoded.detail->x86.operands[0].size;
  const x86_op_mem& memory = decoded.detail->x86.operands[1].mem;
  const auto base = data ? zero_register : number_of(memory.base);
  const auto offset = data ? data->address : static_cast<std::uint64_t>(memory.disp);
  if (!base || memory.segment != X86_REG_INVALID)
    return {};
  if (const auto index = number_of(memory.index);
      decoded.id == X86_INS_MOVSXD && index && memory.scale == 4 && offset == 0)
    return {.kind = Kind::load_entry, .to = to, .from = *base, .width = 4, .index = *index, .is_signed = true};
  if (memory.index != X86_REG_INVALID)
    return {};
  if (decoded.id == X86_INS_LEA)
    return {Kind::add, to, *base, offset, width};
  return decoded.id == X86_INS_MOV && width == 8 ? Operation{Kind::load, to, *base, offset} : Operation{};
}

Operation operation_of(const cs_insn& decoded, const std::optional<DataUse>& data) {
  const cs_x86& detail = decoded.detail->x86;
  const cs_x86_op &first = detail.operands[0], &second = detail.operands[1];
  const auto to = detail.op_count == 2 ? register_in(first) : std::nullopt;
  if (!to)
    return {};
  const bool moves = decoded.id == X86_INS_MOV || decoded.id == X86_INS_MOVABS || decoded.id == X86_INS_MOVZX;
  if (decoded.id == X86_INS_CMP && second.type == X86_OP_IMM)
    return {Kind::compare, flags_register, *to, static_cast<std::uint64_t>(second.imm)};
  if (first.size < 4) // the rest of the register stays as it was
    return {};
  if (second.type == X86_OP_MEM)
    return operation_with_memory(decoded, *to, data);
  if (second.type == X86_OP_IMM && (moves || decoded.id == X86_INS_ADD))
    return {Kind::add, *to, moves ? zero_register : *to, static_cast<std::uint64_t>(second.imm), first.size};
  const auto from = register_in(second);
  if (from && moves)
    return {Kind::add, *to, *from, 0, second.size};
  if (from == to && decoded.id == X86_INS_XOR)
    return {Kind::add, *to};
  if (from && decoded.id == X86_INS_ADD)
    return {.kind = Kind::add_entry, .to = *to, .from = *from, .index = *to};
  return {};
}

std::optional<DataUse> data_of(const cs_insn& decoded) {
  const cs_x86& detail = decoded.detail->x86;
  for (const cs_x86_op& operand : std::span(detail.operands, detail.op_count))
    if (operand.type == X86_OP_MEM && operand.mem.base == X86_REG_RIP && operand.mem.segment == X86_REG_INVALID) {
      // Capstone marks the destination of some vector moves as read, and the operand of `test` as written.
      const bool is_moved_to = &operand == detail.operands && std::string_view(decoded.mnemonic).contains("mov");
      const bool stores = is_moved_to || ((operand.access & CS_AC_WRITE) != 0 && decoded.id != X86_INS_TEST);
      return DataUse{decoded.address + decoded.size + operand.mem.disp, decoded.id == X86_INS_LEA ? Access::address
                                                                        : stores                  ? Access::store
                                                                                                  : Access::load};
    }
  return std::nullopt;
}

Instruction::Flow flow_of(csh handle, const cs_insn& decoded) {
  using enum Instruction::Flow;
  if (decoded.id == X86_INS_CALL || decoded.id == X86_INS_JMP)
    return decoded.id == X86_INS_CALL ? call : jump;
  if (cs_insn_group(handle, &decoded, CS_GRP_BRANCH_RELATIVE))
    return branch;
  return cs_insn_group(handle, &decoded, CS_GRP_RET) || decoded.id == X86_INS_UD2 ? stop : next;
}

Instruction lift_x86_64(csh handle, const cs_insn& decoded) {
  using enum Instruction::Condition;
  Instruction instruction{.address = decoded.address,
                          .size = static_cast<std::uint8_t>(decoded.size),
                          .flow = flow_of(handle, decoded),
                          .condition = decoded.id == X86_INS_JA    ? higher
                                       : decoded.id == X86_INS_JBE ? no_higher
                                                                   : other,
                          .is_nop = decoded.id == X86_INS_NOP || decoded.id == X86_INS_INT3,
                          .written = written_by(handle, decoded),
                          .data = data_of(decoded)};
  const cs_x86_op& first = decoded.detail->x86.operands[0];
  if (!instruction.transfers())
    instruction.operation = operation_of(decoded, instruction.data);
  else if (first.type == X86_OP_IMM)
    instruction.target = first.imm;
  else
    instruction.through = register_in(first);
  return instruction;
}

/// The PAuth_LR instructions, which start and end most functions of arm64e.x1 and are newer than capstone 5.
std::optional<Spelling> spell_pauth_lr(arm64::Word word, Address address) {
  if ((word & 0xFFFFFBFF) == 0xDAC1A3FE)
    return Spelling{bits(word, 10, 1) != 0 ? "pacibsppc" : "paciasppc", ""};
  const Address signed_at = address - (4 * bits(word, 5, 16));
  const char key = bits(word, 21, 1) != 0 ? 'b' : 'a';
  if ((word & 0xFFC0001F) == 0xF380001F)
    return Spelling{std::format("auti{}sppc", key), std::format("{:#x}", signed_at)};
  if ((word & 0xFFC0001F) == 0x5500001F)
    return Spelling{std::format("reta{}sppc", key), std::format("{:#x}", signed_at)};
  return std::nullopt;
}

Spelling spell_data(ByteView bytes) {
  if (bytes.size() == 4)
    return {".long", std::format("{:#010x}", bytes.read<std::uint32_t>(0))};
  Spelling spelling{".byte", ""};
  for (const std::byte byte : bytes.bytes())
    spelling.operands += std::format("{}{:#04x}", spelling.operands.empty() ? "" : ", ", std::to_integer<int>(byte));
  return spelling;
}

} // namespace

Decoder::Decoder(macho::Cpu cpu) : cpu_(cpu) {
  if (!cpu.is_arm64() && !cpu.is_x86_64())
    throw Error("cannot read {} code, only arm64, arm64e, arm64_32 and x86_64", cpu.name());
}

Decoder::~Decoder() {
  if (decoded_ != nullptr)
    cs_free(decoded_, 1);
  if (handle_ != 0)
    cs_close(&handle_);
}

bool Decoder::decode(ByteView bytes, Address address) {
  if (decoded_ == nullptr) {
    const cs_err status = cpu_.is_arm64() ? cs_open(CS_ARCH_ARM64, CS_MODE_LITTLE_ENDIAN, &handle_)
                                          : cs_open(CS_ARCH_X86, CS_MODE_64, &handle_);
    if (status != CS_ERR_OK)
      throw Error("capstone cannot be started: {}", cs_strerror(status));
    cs_option(handle_, CS_OPT_DETAIL, cpu_.is_arm64() ? CS_OPT_OFF : CS_OPT_ON);
    decoded_ = cs_malloc(handle_);
    if (decoded_ == nullptr)
      throw std::bad_alloc();
  }
  const auto* code = reinterpret_cast<const std::uint8_t*>(bytes.bytes().data());
  std::size_t size = bytes.size();
  return cs_disasm_iter(handle_, &code, &size, &address, decoded_);
}

std::optional<Instruction> Decoder::lift(ByteView bytes, Address address) {
  if (cpu_.is_x86_64())
    return decode(bytes, address) ? std::optional(lift_x86_64(handle_, *decoded_)) : std::nullopt;
  // `udf` with an operand is how the small numbers of an unmarked jump table decode.
  const auto word = bytes.size() >= sizeof(arm64::Word) ? bytes.read<arm64::Word>(0) : 0;
  return word >> 16 != 0 ? std::optional(lift_arm64(word, address, cpu_.pointer_size())) : std::nullopt;
}

Spelling Decoder::spell_anew(const Instruction& instruction, ByteView bytes) {
  if (!decode(bytes, instruction.address))
    return spell_data(bytes);
  std::string_view operands = decoded_->op_str;
  if (instruction.target)
    operands = operands.substr(0, operands.rfind(' ') + 1);
  return {decoded_->mnemonic, std::string(operands)};
}

Spelling Decoder::spell(const Instruction& instruction, ByteView bytes) {
  constexpr std::size_t most_remembered = 1 << 17;
  if (instruction.flow == Instruction::Flow::data)
    return spell_data(bytes);
  if (cpu_.is_x86_64())
    return spell_anew(instruction, bytes);

  const auto word = bytes.read<arm64::Word>(0);
  if (arm64::is_b_or_bl(word))
    return {arm64::is_b(word) ? "b" : "bl", ""};
  if (auto spelling = spell_pauth_lr(word, instruction.address))
    return std::move(*spelling);
  if (arm64::is_adrp(word) || arm64::is_adr(word) || arm64::is_load_literal(word)) // their text depends on the address
    return spell_anew(instruction, bytes);
  if (remembered_ == most_remembered) {
    spellings_ = AddressMap<Spelling>();
    remembered_ = 0;
  }
  return spellings_.get(word, [&] {
    ++remembered_;
    return spell_anew(instruction, bytes);
  });
}

} // namespace uncache::disasm
