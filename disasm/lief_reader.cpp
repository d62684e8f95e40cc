#include "disasm/lief_reader.h"

#include "support/error.h"

#include <exception> // LIEF's headers need it with libc++

#include <LIEF/BinaryStream/SpanStream.hpp>
#include <LIEF/MachO/Binary.hpp>
#include <LIEF/MachO/BindingInfo.hpp>
#include <LIEF/MachO/FatBinary.hpp>
#include <LIEF/MachO/Parser.hpp>
#include <LIEF/MachO/Relocation.hpp>
#include <LIEF/MachO/Symbol.hpp>
#include <LIEF/MachO/utils.hpp>
#include <LIEF/logging.hpp>

#include <mutex>

namespace uncache::disasm {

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
  for (const lief::BindingInfo& binding : binary.bindings())
    if (binding.has_symbol() && binding.type() != lief::BindingInfo::TYPES::INDIRECT_SYMBOL)
      reading.binds.push_back({binding.address(), binding.symbol()->name()});
  for (const lief::Relocation& relocation : binary.relocations())
    if (relocation.origin() != lief::Relocation::ORIGIN::RELOC_TABLE)
      reading.rebases.push_back(relocation.address());

  if (!lief::check_layout(binary, &reading.layout_fault) && reading.layout_fault.empty())
    reading.layout_fault = "no reason given";
  return reading;
}

} // namespace uncache::disasm
