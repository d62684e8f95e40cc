#pragma once

#include "macho/format.h"
#include "support/error.h"

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

struct uc_struct;

namespace ioreport::emulator {

using uncache::Address;
using uncache::Range;

/// The library did what would end a real process.
class Crash : public uncache::Error {
public:
  using Error::Error;
};

/// The library used more instructions or memory than one call may.
class OverLimit : public Crash {
public:
  using Crash::Crash;
};

/// A crash at an address where nothing is mapped.
class Unmapped : public Crash {
public:
  explicit Unmapped(Address address) : Crash("it touches {:#x}, where nothing is mapped", address), address(address) {}
  Address address;
};

/// The library needs something that the emulator does not have.
class Unsupported : public uncache::Error {
public:
  using Error::Error;
};

/// An arm64 processor with memory of its own. The code on it has no system calls: its only way out is a named trap.
class Machine {
public:
  static constexpr std::uint64_t page_size = 0x1000;
  /// Both limits hold for one call from outside, with all that the traps do for it.
  static constexpr std::uint64_t instruction_limit = 2'000'000;
  static constexpr std::uint64_t memory_limit = 16 << 20;
  /// The emulator's own memory and handles lie from here up.
  static constexpr Address private_space = 0x70'0000'0000;

  Machine();

  /// `protection` has VM_PROT_* bits.
  void map(Range pages, std::uint32_t protection);
  /// Makes the instruction at `address` a trap.
  void set_trap(Address address, const std::string& name);
  /// The address of a trap of that name, in the machine's own memory.
  Address trap_for(const std::string& name);
  /// Gives the result of a trap, which acts as a function.
  std::function<std::uint64_t(const std::string& name)> serve;

  /// Forgets what was allocated and spent since `keep_allocations`, and clears the stack and the registers.
  void reset();
  void keep_allocations() { kept_ = allocated_; }
  /// Zeroed memory.
  Address allocate(std::uint64_t size);
  /// Counts memory that the host holds for the library against the same limit.
  void spend_memory(std::uint64_t size);
  void spend_instructions(std::uint64_t count);

  [[nodiscard]] std::vector<std::byte> read(Address address, std::uint64_t size);
  [[nodiscard]] std::string read_c_string(Address address);
  void write(Address address, std::span<const std::byte> bytes);
  /// With its terminator.
  void write_c_string(Address address, const std::string& text);

  template <typename T = std::uint64_t>
  [[nodiscard]] T load(Address address) {
    T value{};
    read_into(address, std::as_writable_bytes(std::span(&value, 1)));
    return value;
  }
  template <typename T>
  void store(Address address, T value) {
    write(address, std::as_bytes(std::span(&value, 1)));
  }

  /// Runs a function to its end. A trap may call this too.
  std::uint64_t call(Address function, const std::vector<std::uint64_t>& arguments);
  [[nodiscard]] double real_result() const;
  /// Within a trap. Those after the eighth are on the stack, as all variadic ones are.
  [[nodiscard]] std::uint64_t argument(unsigned index);
  [[nodiscard]] Address stack_pointer() const;

private:
  /// Why the processor stopped.
  struct Stop {
    std::optional<std::uint32_t> exception;
    Address fault = 0;
    Address trap_read = 0;
  };

  void add_hooks();
  void read_into(Address address, std::span<std::byte> bytes);
  [[nodiscard]] std::uint64_t get(int reg) const;
  void set(int reg, std::uint64_t value);
  Address run_to_trap(Address start);
  /// Where to go on after an instruction that Unicorn does not know.
  Address step_over_undefined(Address pc);

  std::unique_ptr<uc_struct, void (*)(uc_struct*)> engine_;
  std::map<Address, std::string> traps_;
  std::map<std::string, Address> own_traps_;
  Stop stop_;
  std::uint64_t instructions_ = 0;
  std::uint64_t memory_ = 0;
  std::uint64_t allocated_ = 0;
  std::uint64_t kept_ = 0;
  int depth_ = 0;
};

} // namespace ioreport::emulator
