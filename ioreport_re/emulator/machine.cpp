#include "ioreport_re/emulator/machine.h"

#include "support/byte_view.h"

#include <unicorn/unicorn.h>

#include <bit>

namespace ioreport::emulator {
namespace {

using uncache::Error;

constexpr Range trap_area{Machine::private_space, 0x10000};
constexpr Range stack{Machine::private_space + 0x100000, 0x20000};
constexpr Range heap{Machine::private_space + 0x200000, Machine::memory_limit};

constexpr std::uint32_t svc_instruction = 0xD4000001;
constexpr unsigned register_arguments = 8;
constexpr int deepest_callback = 64;
constexpr std::uint64_t instructions_per_trap = 50;
constexpr std::uint64_t bytes_per_instruction = 32;

// QEMU's numbers for exceptions.
constexpr std::uint32_t undefined_instruction = 1;
constexpr std::uint32_t supervisor_call = 2;

static_assert(UC_PROT_READ == uncache::macho::vm_prot_read && UC_PROT_WRITE == uncache::macho::vm_prot_write &&
              UC_PROT_EXEC == uncache::macho::vm_prot_execute);

// Unicorn predates FEAT_PAuth_LR, whose instructions sign the return address with the program counter.
// Pointers are not signed here, so they come down to doing nothing, or to a plain return.
bool signs_or_authenticates_lr(std::uint32_t word) {
  return (word & 0xFFFFDBFF) == 0xDAC183FE || // pac[nb]i[ab]sppc
         (word & 0xFFC0001F) == 0xF380001F || // auti[ab]sppc
         (word & 0xFFFFF81F) == 0xDAC1901E;   // auti[ab]sppcr
}

bool authenticates_and_returns(std::uint32_t word) {
  return (word & 0xFFC0001F) == 0x5500001F || // reta[ab]sppc
         (word & 0xFFFFFBE0) == 0xD65F0BE0;   // reta[ab]sppcr
}

void check(uc_err status, std::string_view action) {
  if (status != UC_ERR_OK)
    throw Error("the emulator cannot {}: {}", action, uc_strerror(status));
}

uc_engine* open_engine() {
  uc_engine* engine = nullptr;
  check(uc_open(UC_ARCH_ARM64, UC_MODE_ARM, &engine), "start");
  return engine;
}

} // namespace

Machine::Machine() : engine_(open_engine(), [](uc_engine* engine) { uc_close(engine); }) {
  // This model knows the pointer authentication instructions. With no keys enabled they do nothing.
  check(uc_ctl_set_cpu_model(engine_.get(), UC_CPU_ARM64_MAX), "choose a processor");
  map(trap_area, UC_PROT_EXEC);
  map(stack, UC_PROT_READ | UC_PROT_WRITE);
  map(heap, UC_PROT_READ | UC_PROT_WRITE);
  add_hooks();
}

void Machine::add_hooks() {
  const uc_cb_hookcode_t on_block = [](uc_engine* engine, std::uint64_t, std::uint32_t size, void* self) {
    std::uint64_t& count = static_cast<Machine*>(self)->instructions_;
    count += size / 4;
    if (count > instruction_limit)
      uc_emu_stop(engine);
  };
  const uc_cb_hookintr_t on_exception = [](uc_engine* engine, std::uint32_t number, void* self) {
    static_cast<Machine*>(self)->stop_.exception = number;
    uc_emu_stop(engine);
  };
  const uc_cb_eventmem_t on_fault = [](uc_engine*, uc_mem_type, std::uint64_t address, int, std::int64_t, void* self) {
    static_cast<Machine*>(self)->stop_.fault = address;
    return false;
  };
  // Unicorn lets code read a page that is mapped only for execution, so the traps are watched.
  const uc_cb_hookmem_t on_trap_read = [](uc_engine* engine, uc_mem_type, std::uint64_t address, int, std::int64_t,
                                          void* self) {
    static_cast<Machine*>(self)->stop_.trap_read = address;
    uc_emu_stop(engine);
  };
  const auto add = [&](int type, auto* callback, Range range) {
    uc_hook hook = 0;
    check(
        uc_hook_add(engine_.get(), &hook, type, reinterpret_cast<void*>(callback), this, range.start, range.end() - 1),
        "add a hook");
  };
  constexpr Range everywhere{0, UINT64_MAX};
  add(UC_HOOK_BLOCK, on_block, everywhere);
  add(UC_HOOK_INTR, on_exception, everywhere);
  add(UC_HOOK_MEM_INVALID, on_fault, everywhere);
  add(UC_HOOK_MEM_READ, on_trap_read, trap_area);
}

void Machine::map(Range pages, std::uint32_t protection) {
  check(uc_mem_map(engine_.get(), pages.start, pages.size, protection & UC_PROT_ALL), "map memory");
}

void Machine::set_trap(Address address, const std::string& name) {
  check(uc_mem_write(engine_.get(), address, &svc_instruction, sizeof svc_instruction), "set a trap");
  traps_[address] = name;
}

Address Machine::trap_for(const std::string& name) {
  const auto [entry, is_new] = own_traps_.try_emplace(name, trap_area.start + (own_traps_.size() * 8));
  if (!trap_area.contains(entry->second))
    throw Error("it has more than {} imports", trap_area.size / 8);
  if (is_new)
    set_trap(entry->second, name);
  return entry->second;
}

void Machine::reset() {
  instructions_ = 0;
  memory_ = allocated_ = kept_;
  depth_ = 0;
  write(stack.start, std::vector<std::byte>(stack.size));
  for (int reg = UC_ARM64_REG_X0; reg <= UC_ARM64_REG_X28; ++reg)
    set(reg, 0);
  set(UC_ARM64_REG_SP, stack.end());
}

Address Machine::allocate(std::uint64_t size) {
  spend_memory(size);
  const std::uint64_t padded = uncache::align_up(size + 1, 16);
  spend_memory(padded - size);
  const Address address = heap.start + allocated_;
  allocated_ += padded;
  write(address, std::vector<std::byte>(padded));
  return address;
}

void Machine::spend_memory(std::uint64_t size) {
  if (size > memory_limit - memory_)
    throw OverLimit("it passes the limit of {} MiB of memory", memory_limit >> 20);
  memory_ += size;
}

void Machine::spend_instructions(std::uint64_t count) {
  if (instructions_ > instruction_limit || count > instruction_limit - instructions_)
    throw OverLimit("it passes the limit of {} instructions", instruction_limit);
  instructions_ += count;
}

void Machine::read_into(Address address, std::span<std::byte> bytes) {
  spend_instructions(1 + (bytes.size() / bytes_per_instruction));
  if (!bytes.empty() && uc_mem_read(engine_.get(), address, bytes.data(), bytes.size()) != UC_ERR_OK)
    throw Unmapped(address);
}

std::vector<std::byte> Machine::read(Address address, std::uint64_t size) {
  if (size > memory_limit)
    throw Crash("it asks for {} bytes at once", size);
  std::vector<std::byte> bytes(size);
  read_into(address, bytes);
  return bytes;
}

std::string Machine::read_c_string(Address address) {
  std::string text;
  while (const char letter = load<char>(address + text.size()))
    text += letter;
  return text;
}

void Machine::write(Address address, std::span<const std::byte> bytes) {
  spend_instructions(1 + (bytes.size() / bytes_per_instruction));
  if (!bytes.empty() && uc_mem_write(engine_.get(), address, bytes.data(), bytes.size()) != UC_ERR_OK)
    throw Unmapped(address);
}

void Machine::write_c_string(Address address, const std::string& text) {
  write(address, std::as_bytes(std::span(text.c_str(), text.size() + 1)));
}

std::uint64_t Machine::get(int reg) const {
  std::uint64_t value = 0;
  check(uc_reg_read(engine_.get(), reg, &value), "read a register");
  return value;
}

void Machine::set(int reg, std::uint64_t value) { check(uc_reg_write(engine_.get(), reg, &value), "set a register"); }

double Machine::real_result() const { return std::bit_cast<double>(get(UC_ARM64_REG_D0)); }

Address Machine::stack_pointer() const { return get(UC_ARM64_REG_SP); }

std::uint64_t Machine::argument(unsigned index) {
  return index < register_arguments ? get(UC_ARM64_REG_X0 + static_cast<int>(index))
                                    : load(stack_pointer() + ((index - register_arguments) * 8));
}

Address Machine::step_over_undefined(Address pc) {
  const auto word = load<std::uint32_t>(pc);
  if (signs_or_authenticates_lr(word))
    return pc + 4;
  if (authenticates_and_returns(word))
    return get(UC_ARM64_REG_LR);
  throw Unsupported("the emulator lacks the instruction {:#010x} at {:#x}", word, pc);
}

Address Machine::run_to_trap(Address start) {
  constexpr Address never = trap_area.start - 4;
  uc_err status = UC_ERR_OK;
  Address pc = start;
  for (;; pc = step_over_undefined(pc)) {
    stop_ = {};
    status = uc_emu_start(engine_.get(), pc, never, 0, 0);
    spend_instructions(instructions_per_trap);
    if (const auto trap = traps_.find(stop_.trap_read); trap != traps_.end())
      throw Unsupported("it reads the variable {}, which the emulator does not serve", trap->second);
    pc = get(UC_ARM64_REG_PC);
    if (stop_.exception != undefined_instruction && status != UC_ERR_INSN_INVALID)
      break;
  }
  if (stop_.exception == supervisor_call && traps_.contains(pc - 4))
    return pc - 4;
  if (stop_.exception == supervisor_call)
    throw Crash("it makes a system call at {:#x}", pc - 4);
  if (status == UC_ERR_READ_UNMAPPED || status == UC_ERR_WRITE_UNMAPPED || status == UC_ERR_FETCH_UNMAPPED)
    throw Unmapped(stop_.fault);
  throw Crash("it stops at {:#x}: {}", pc, status == UC_ERR_OK ? "a trap instruction" : uc_strerror(status));
}

std::uint64_t Machine::call(Address function, const std::vector<std::uint64_t>& arguments) {
  if (++depth_ > deepest_callback)
    throw Crash("its callbacks nest more than {} deep", deepest_callback);
  const Address caller_stack = stack_pointer();
  const Address frame = uncache::align_down(caller_stack - (arguments.size() * 8), 16);
  for (unsigned index = 0; index < arguments.size(); ++index) {
    if (index < register_arguments)
      set(UC_ARM64_REG_X0 + static_cast<int>(index), arguments[index]);
    else
      store(frame + ((index - register_arguments) * 8), arguments[index]);
  }
  const Address finish = trap_for("(return)");
  set(UC_ARM64_REG_SP, frame);
  set(UC_ARM64_REG_LR, finish);
  for (Address trap = run_to_trap(function); trap != finish;) {
    const Address return_address = get(UC_ARM64_REG_LR);
    set(UC_ARM64_REG_X0, serve(traps_.at(trap)));
    trap = run_to_trap(return_address);
  }
  set(UC_ARM64_REG_SP, caller_stack);
  --depth_;
  return get(UC_ARM64_REG_X0);
}

} // namespace ioreport::emulator
