#include "extract/stub_table.h"

#include "symbols/arm64.h"
#include "symbols/stubs.h"

namespace uncache::extract {
namespace {

using arm64::with_registers;
constexpr unsigned selector_stub_size = 32;

void write_instruction(Dylib& dylib, Address at, arm64::Word word, Patch::Kind kind, Address target) {
  dylib.set_word(at, word);
  dylib.patches.push_back({at, target, kind});
}

void write_slot_load(Dylib& dylib, Address at, unsigned reg, Address slot) {
  const arm64::Word load = arm64::pointer_load(dylib.source.cpu.pointer_size());
  write_instruction(dylib, at, with_registers(arm64::adrp, reg), Patch::Kind::page, slot);
  write_instruction(dylib, at + 4, with_registers(load, reg, reg), Patch::Kind::page_offset, slot);
}

} // namespace

StubTable::StubTable(Dylib& dylib, Binder& binder, Got& got, ObjcStrings& strings)
    : dylib_(&dylib), binder_(&binder), got_(&got), strings_(&strings), stub_of_slot_(dylib.imports.all().size()) {
  const unsigned size = stub_size(dylib.source.cpu);
  for (const macho::Section& section : dylib.source.sections)
    if (is_plain_stubs(section, dylib.source.cpu))
      for (Address stub = section.range.start; section.range.covers({stub, size}); stub += size)
        repair(stub);
}

bool StubTable::is_plain_stubs(const macho::Section& section, macho::Cpu cpu) {
  return section.type() == macho::s_symbol_stubs && section.stub_size == stub_size(cpu);
}

void StubTable::repair(Address stub) {
  const auto shape = symbols::decode_stub(dylib_->cache, stub);
  if (shape && shape->kind == symbols::Stub::Kind::through_slot && dylib_->source.contains(shape->address))
    return name_stub(stub, shape->address);
  const auto slot = shape ? slot_for(stub, dylib_->resolver.follow(stub), stub) : std::nullopt;
  if (!slot)
    return dylib_->losses.add(Loss::call, stub);
  write_stub(stub, *slot);
  name_stub(stub, *slot);
}

std::optional<Address> StubTable::slot_for(Address origin, const symbols::Destination& destination, Address site) {
  const macho::Signing signing = dylib_->source.cpu.signs_pointers() ? macho::Signing::for_stub() : macho::Signing{};
  if (const auto pointer = binder_->for_destination(origin, destination, signing))
    return got_->slot_for(*pointer);
  if (!destination.is_null || !dylib_->imports.has_missing())
    return std::nullopt;
  return null_slots_.get(destination.slot.value_or(0), [&] {
    dylib_->losses.add(Loss::missing_import_name, site);
    return got_->null_slot(signing);
  });
}

void StubTable::write_stub(Address at, Address slot) {
  const macho::Cpu cpu = dylib_->source.cpu;
  if (cpu.is_x86_64()) {
    constexpr std::uint32_t jmp_rip = 0x25FF;
    dylib_->set_word(at, jmp_rip);
    dylib_->patches.push_back({at + 2, slot - 4, Patch::Kind::relative});
  } else if (cpu.signs_pointers()) {
    write_instruction(*dylib_, at, with_registers(arm64::adrp, 17), Patch::Kind::page, slot);
    write_instruction(*dylib_, at + 4, with_registers(arm64::add_x, 17, 17), Patch::Kind::page_offset, slot);
    dylib_->set_word(at + 8, with_registers(arm64::ldr_x, 16, 17));
    dylib_->set_word(at + 12, arm64::braa_x16_x17);
  } else {
    write_slot_load(*dylib_, at, 16, slot);
    dylib_->set_word(at + 8, arm64::br_x16);
  }
}

void StubTable::name_stub(Address stub, Address slot) {
  const SymbolIndex* symbol = dylib_->indirect_symbols.find(slot);
  dylib_->indirect_symbols.insert(stub, symbol != nullptr ? *symbol : macho::indirect_symbol_abs);
  stub_of_slot_.insert(slot, stub);
}

std::optional<Address> StubTable::selector_stub(Address selector, Address slot) {
  if (const Address* known = stub_of_selector_.find(selector))
    return *known;
  return strings_->reference_to(selector).transform([&](Address reference) {
    const Address stub = dylib_->annex.add_zeros(Added::selector_stubs, selector_stub_size);
    write_slot_load(*dylib_, stub, 1, reference);
    write_stub(stub + 8, slot);
    for (unsigned offset = 8 + stub_size(dylib_->source.cpu); offset < selector_stub_size; offset += 4)
      dylib_->set_word(stub + offset, arm64::brk_1);
    dylib_->add_symbol({"_objc_msgSend$" + std::string(dylib_->cache.find_c_string(selector).value_or("")), stub});
    return stub_of_selector_.insert(selector, stub);
  });
}

std::optional<Address> StubTable::stub_for(Address target, Address site) {
  const symbols::Destination destination = dylib_->resolver.follow(target);
  const auto slot = slot_for(target, destination, site);
  if (!slot || destination.sets_selector)
    return slot && destination.selector ? selector_stub(*destination.selector, *slot) : std::nullopt;
  if (const Address* known = stub_of_slot_.find(*slot))
    return *known;
  const Address stub = dylib_->annex.add_zeros(Added::stubs, stub_size(dylib_->source.cpu));
  write_stub(stub, *slot);
  name_stub(stub, *slot);
  return stub;
}

} // namespace uncache::extract
