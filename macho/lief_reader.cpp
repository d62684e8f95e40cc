#include "macho/lief_reader.h"

#include "support/error.h"

#include <exception> // LIEF's headers need it with libc++

#include <LIEF/BinaryStream/SpanStream.hpp>
#include <LIEF/MachO/Binary.hpp>
#include <LIEF/MachO/BindingInfo.hpp>
#include <LIEF/MachO/DyldBindingInfo.hpp>
#include <LIEF/MachO/FatBinary.hpp>
#include <LIEF/MachO/Parser.hpp>
#include <LIEF/MachO/Relocation.hpp>
#include <LIEF/MachO/Symbol.hpp>
#include <LIEF/MachO/utils.hpp>
#include <LIEF/logging.hpp>

#include <mutex>

namespace uncache::macho {

LiefReading read_with_lief(ByteView file) {
  namespace lief = LIEF::MachO;
  static std::once_flag quiet;
  std::call_once(quiet, [] { LIEF::logging::disable(); });

  const auto* data = reinterpret_cast<const std::uint8_t*>(file.bytes().data());
  const auto parsed = lief::Parser::parse(std::make_unique<LIEF::SpanStream>(data, file.size()));
  if (!parsed || parsed->empty())
    throw Error("LIEF cannot read it");
  const lief::Binary& binary = *parsed->at(0);

  LiefReading reading;
  FileFixups& out = reading.fixups;
  for (const lief::BindingInfo& binding : binary.bindings()) {
    if (!binding.has_symbol() || binding.type() == lief::BindingInfo::TYPES::INDIRECT_SYMBOL)
      continue;
    const auto* opcode = binding.cast<lief::DyldBindingInfo>();
    const bool is_weak_lookup = opcode != nullptr && opcode->binding_class() == lief::DyldBindingInfo::CLASS::WEAK;
    if (out.binds.size() == Pointer::no_bind)
      throw Error("it has more than {} binds", Pointer::no_bind);
    out.fixups.push_back(
        {binding.address(), {.bind = static_cast<std::uint32_t>(out.binds.size()) & Pointer::no_bind}});
    out.binds.push_back({out.names.emplace_back(binding.symbol()->name()),
                         is_weak_lookup ? ordinal_weak_lookup : binding.library_ordinal(), binding.is_weak_import(),
                         binding.addend()});
  }
  for (const lief::Relocation& relocation : binary.relocations())
    if (relocation.origin() != lief::Relocation::ORIGIN::RELOC_TABLE)
      out.fixups.push_back({relocation.address(), {}});

  if (!lief::check_layout(binary, &reading.layout_fault) && reading.layout_fault.empty())
    reading.layout_fault = "no reason given";
  return reading;
}

} // namespace uncache::macho
