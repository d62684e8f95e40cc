#include "macho/fixup_opcodes.h"
#include "macho/fixups.h"

#include "support/error.h"

namespace uncache::macho {
namespace {

enum class Table : std::uint8_t { rebases, binds, lazy_binds, weak_binds };

/// Runs the opcodes of one table.
class Interpreter {
public:
  Interpreter(const Image& image, Table table, ByteView opcodes, FileFixups& out)
      : image_(image), table_(table), cursor_(opcodes), out_(out), plain_{.width = image.cpu.pointer_size()} {
    for (const Segment& segment : image.segments)
      slots_left_ += segment.file_size / plain_.width;
  }

  void run() {
    while (!cursor_.at_end()) {
      const auto byte = cursor_.read<std::uint8_t>();
      const unsigned opcode = byte & 0xF0U, operand = byte & 0x0FU;
      if (opcode == opcode_done && table_ != Table::lazy_binds) // there it ends each entry
        return;
      if (opcode != opcode_done && !(table_ == Table::rebases ? rebase(opcode, operand) : bind(opcode, operand)))
        throw Error("fixup opcodes: {:#x} is unknown", byte);
    }
  }

private:
  bool rebase(unsigned opcode, unsigned operand) {
    switch (opcode) {
    case rebase_set_type_imm:
      is_pointer_ = operand == fixup_type_pointer;
      return true;
    case rebase_set_segment_and_offset_uleb:
      return move_to(operand);
    case rebase_add_addr_uleb:
      offset_ += cursor_.uleb();
      return true;
    case rebase_add_addr_imm_scaled:
      offset_ += std::uint64_t{operand} * plain_.width;
      return true;
    case rebase_do_imm_times:
      return add(operand, 0);
    case rebase_do_uleb_times:
      return add(cursor_.uleb(), 0);
    case rebase_do_add_addr_uleb:
      return add(1, cursor_.uleb());
    case rebase_do_uleb_times_skipping_uleb:
      return add_spaced();
    default:
      return false;
    }
  }

  bool bind(unsigned opcode, unsigned operand) {
    switch (opcode) {
    case bind_set_type_imm:
      is_pointer_ = operand == fixup_type_pointer;
      return true;
    case bind_set_segment_and_offset_uleb:
      return move_to(operand);
    case bind_add_addr_uleb:
      offset_ += cursor_.uleb();
      return true;
    case bind_do_bind:
      if (!is_threaded_)
        return add(1, 0);
      list_bind();
      return true;
    case bind_do_add_addr_uleb:
      return add(1, cursor_.uleb());
    case bind_do_add_addr_imm_scaled:
      return add(1, std::uint64_t{operand} * plain_.width);
    case bind_do_uleb_times_skipping_uleb:
      return add_spaced();
    case bind_threaded:
      return threaded(operand);
    default:
      listed_.reset();
      return describe_bind(opcode, operand);
    }
  }

  bool describe_bind(unsigned opcode, unsigned operand) {
    switch (opcode) {
    case bind_set_dylib_ordinal_imm:
      bind_.ordinal = static_cast<int>(operand);
      return true;
    case bind_set_dylib_ordinal_uleb:
      bind_.ordinal = static_cast<int>(std::min<std::uint64_t>(cursor_.uleb(), INT32_MAX));
      return true;
    case bind_set_dylib_special_imm:
      bind_.ordinal = operand == 0 ? 0 : static_cast<int>(operand) - 16;
      return true;
    case bind_set_symbol_trailing_flags_imm:
      bind_.symbol = cursor_.c_string();
      bind_.weak = (operand & bind_symbol_flags_weak_import) != 0;
      return true;
    case bind_set_addend_sleb:
      bind_.addend = cursor_.sleb();
      return true;
    default:
      return false;
    }
  }

  // The first arm64e programs only list their binds here, and chain their pointers as later ones do.
  bool threaded(unsigned operand) {
    constexpr unsigned set_table_size = 0, apply = 1;
    if (table_ != Table::binds || plain_.width != 8 || operand > apply)
      return false;
    is_threaded_ = true;
    if (operand == set_table_size) {
      cursor_.uleb();
      return true;
    }
    const PointerEncoding chained{.format = PointerFormat::arm64e, .base = image_.address()};
    for (std::uint64_t offset = offset_, step = 1; step != 0; offset += step) {
      const ChainLink link = chained.decode(take_slot(offset), 0);
      if (link.pointer.is_bind() && link.pointer.bind >= out_.binds.size())
        throw Error("fixup opcodes: the pointer at {:#x} is damaged", start_ + offset);
      out_.fixups.push_back({start_ + offset, link.pointer});
      step = link.next;
    }
    return true;
  }

  bool move_to(unsigned segment) {
    if (segment >= image_.segments.size())
      throw Error("fixup opcodes: there is no segment {}", segment);
    start_ = image_.segments[segment].range.start;
    contents_ = image_.space().bytes({start_, image_.segments[segment].file_size}, "a pointer that fixup opcodes name");
    offset_ = cursor_.uleb();
    return true;
  }

  ByteView take_slot(std::uint64_t offset) {
    if (slots_left_-- == 0)
      throw Error("fixup opcodes: they name more pointers than the file has room for");
    return contents_.slice(offset, plain_.width);
  }

  std::uint32_t list_bind() {
    if (out_.binds.size() == Pointer::no_bind)
      throw Error("it has more than {} binds", Pointer::no_bind);
    out_.binds.push_back(bind_);
    if (table_ == Table::weak_binds)
      out_.binds.back().ordinal = ordinal_weak_lookup;
    return static_cast<std::uint32_t>(out_.binds.size() - 1);
  }

  bool add(std::uint64_t count, std::uint64_t gap) {
    for (; count > 0; --count, offset_ += plain_.width + gap) {
      Pointer pointer = plain_.decode(take_slot(offset_), 0).pointer;
      if (table_ != Table::rebases) {
        listed_ = listed_ ? *listed_ : list_bind();
        pointer = {.bind = *listed_};
      }
      if (is_pointer_)
        out_.fixups.push_back({start_ + offset_, pointer});
    }
    return true;
  }

  bool add_spaced() {
    const std::uint64_t count = cursor_.uleb();
    return add(count, cursor_.uleb());
  }

  const Image& image_;
  Table table_;
  ByteCursor cursor_;
  FileFixups& out_;
  PointerEncoding plain_;
  std::uint64_t slots_left_ = 0;

  Address start_ = 0; ///< of the current segment
  ByteView contents_;
  std::uint64_t offset_ = 0;
  bool is_pointer_ = true; ///< the other types patch 32-bit code
  bool is_threaded_ = false;
  Bind bind_;
  std::optional<std::uint32_t> listed_; ///< the index of `bind_`, if it has one yet
};

} // namespace

FileFixups read_opcode_fixups(const Image& image, const DyldInfoCommand& info) {
  FileFixups result;
  const auto run = [&](Table table, std::uint32_t offset, std::uint32_t size) {
    Interpreter(image, table, image.linkedit(offset, size, "fixup opcodes"), result).run();
  };
  run(Table::binds, info.bind_off, info.bind_size);
  run(Table::lazy_binds, info.lazy_bind_off, info.lazy_bind_size);
  run(Table::weak_binds, info.weak_bind_off, info.weak_bind_size);
  run(Table::rebases, info.rebase_off, info.rebase_size);
  return result;
}

} // namespace uncache::macho
