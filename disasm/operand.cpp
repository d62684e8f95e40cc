#include "disasm/operand.h"

#include "support/escape.h"
#include "symbols/demangle.h"
#include "symbols/literals.h"
#include "symbols/objc.h"

#include <format>

namespace uncache::disasm {
namespace {

using enum Operand::Kind;

template <typename Text>
std::optional<Operand> operand_of(Operand::Kind kind, const std::optional<Text>& text) {
  return text ? std::optional(Operand{kind, std::string(*text)}) : std::nullopt;
}

std::optional<Operand> named(Operand::Kind kind, const symbols::Name& name) {
  if (name.symbol && name.addend != 0)
    return Operand{kind, std::format("{}{:+#x}", *name.symbol, name.addend)};
  return operand_of(kind, name.symbol);
}

std::optional<Operand> describe_contents(symbols::Resolver& resolver, const macho::Image& owner,
                                         const macho::Section& section, DataUse use) {
  const macho::AddressSpace& space = owner.space();
  if (symbols::holds_c_strings(section))
    return operand_of(section.name == "__objc_methname" ? selector : c_string,
                      symbols::read_c_string(space, use.address));
  if (section.name == "__cfstring" && (use.address - section.range.start) % symbols::cfstring_size(space.cpu()) == 0)
    return operand_of(cfstring, symbols::read_cfstring(space, use.address));
  if (section.name == "__objc_selrefs")
    return operand_of(selector, objc::Reader(owner).text_at(use.address).text);
  if (section.name == "__objc_classrefs" || section.name == "__objc_superrefs")
    return operand_of(objc_class, objc::Reader(owner).class_name_at(use.address));
  if (section.role == macho::Section::Role::got)
    return named(got, resolver.name_slot(use.address));
  if (section.is_stubs())
    return named(symbol, resolver.name_call(use.address));
  return std::nullopt;
}

std::optional<Operand> describe_in(symbols::Resolver& resolver, const macho::Image& owner, DataUse use) {
  const macho::Section* section = owner.section_at(use.address);
  if (auto contents = section != nullptr ? describe_contents(resolver, owner, *section, use) : std::nullopt)
    return contents;
  if (auto name = operand_of(symbol, resolver.names_of(owner).name_at(use.address)))
    return name;
  if (use.address == owner.address())
    return Operand{Operand::Kind::section, "the Mach-O header"};
  if (section == nullptr || &owner != &resolver.image())
    return std::nullopt;
  return Operand{Operand::Kind::section, std::format("{},{}", section->segment, section->name)};
}

} // namespace

std::string Operand::spelling() const {
  switch (kind) {
  case c_string:
    return c_quoted(text);
  case cfstring:
    return '@' + c_quoted(text);
  case selector:
    return "@selector(" + text + ')';
  case objc_class:
    return "@class(" + text + ')';
  case section:
    return "in " + text;
  case symbol:
  case got:
    break;
  }
  return (kind == got ? "&" : "") + symbols::demangle(text).value_or(text);
}

std::optional<Operand> describe(symbols::Resolver& resolver, DataUse use) {
  const macho::Image& image = resolver.image();
  const macho::AddressSpace& space = image.space();
  if (image.contains(use.address))
    return describe_in(resolver, image, use);

  // The builder points code at the pooled selector, at a shared GOT, or straight at what a slot led to.
  if (space.objc_pool().contains(use.address))
    return operand_of(selector, symbols::read_pooled_string(space, use.address));
  if (resolver.imports().at(use.address) != nullptr)
    return named(symbol, resolver.name_address(use.address));
  if (const macho::Image* owner = use.access == Access::address ? space.image_at(use.address) : nullptr)
    return describe_in(resolver, *owner, use);
  return named(got, resolver.name_slot(use.address));
}

} // namespace uncache::disasm
