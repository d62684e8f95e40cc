#include "extract/stub_table.h"

#include "symbols/arm64.h"
#include "symbols/stubs.h"

namespace uncache::extract {
namespace {

using arm64::with_registers;
constexpr unsigned selector_stub_size = 32;

void write_selector_load(Dylib& dylib, Address at, Address reference) {
  dylib.set_word(at, with_registers(arm64::adrp, 1));
  dylib.patches.emplace_back(at, reference, Patch::Kind::page);
  dylib.set_word(at + 4, with_registers(arm64::pointer_load(dylib.source.cpu.pointer_size()), 1, 1));
  dylib.patches.emplace_back(at + 4, reference, Patch::Kind::page_offset);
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

void StubTable::write_stub(Address at, Address slot) { dylib_->patches.emplace_back(at, slot, Patch::Kind::stub); }

void StubTable::name_stub(Address stub, Address slot) {
  dylib_->indirect_symbols.set(stub, dylib_->indirect_symbols.find(slot).value_or(macho::indirect_symbol_abs));
  stub_of_slot_.insert(slot, stub);
}

std::optional<Address> StubTable::selector_stub(Address selector, Address slot) {
  if (const Address* known = stub_of_selector_.find(selector))
    return *known;
  return strings_->reference_to(selector).transform([&](Address reference) {
    const Address stub = dylib_->annex.add_zeros(Added::selector_stubs, selector_stub_size);
    write_selector_load(*dylib_, stub, reference);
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
