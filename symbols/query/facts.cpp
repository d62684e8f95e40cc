#include "symbols/query/facts.h"

#include "support/address_map.h"
#include "symbols/query/interfaces.h"
#include "symbols/query/links.h"
#include "symbols/query/name_matcher.h"
#include "symbols/query/strings.h"
#include "symbols/query/symbol_list.h"

#include <bit>
#include <format>

namespace uncache::symbols {
namespace {

/// A hash of a function's instructions without their addresses. A builder may turn the load after an adrp into an add,
/// so of whatever uses a page only the registers count. A branch within the function keeps its distance.
std::uint32_t fingerprint(const macho::Image& image, Range function) {
  const ByteView code = image.space().bytes({function.start, align_down(function.size, 4)}, "function");
  std::uint32_t page_registers = 0;
  for (std::uint64_t offset = 0; offset < code.size(); offset += 4)
    if (const auto word = code.read<arm64::Word>(offset); arm64::is_adrp(word))
      page_registers |= 1U << arm64::rd(word);

  std::uint32_t hash = 0x811C9DC5; // FNV-1a, by words
  for (std::uint64_t offset = 0; offset < code.size(); offset += 4) {
    auto word = code.read<arm64::Word>(offset);
    if (arm64::is_b_or_bl(word) && !function.contains(arm64::branch_target(word, function.start + offset)))
      word &= 0xFC000000;
    else if (arm64::is_adrp(word) || arm64::is_adr(word) || arm64::is_load_literal(word))
      word = arm64::rd(word);
    else if (arm64::has_page_offset(word) && bits(page_registers, arm64::rn(word), 1) != 0)
      word = arm64::with_registers(0, arm64::rd(word), arm64::rn(word));
    hash = std::rotl((hash ^ word) * 0x01000193, 13);
  }
  return hash;
}

class FactCollector {
public:
  FactCollector(const macho::Image& image, FactOptions options) : image_(&image), options_(options), names_(image) {}

  std::vector<Fact> collect() && {
    for (const Link& link : dependencies_of(*image_))
      facts_.push_back({"dependency", std::string(link.image), std::string(link.kind)});
    for_each_definition(names_, [&](const ListedSymbol& symbol) { add_definition(symbol); });
    for_each_import(*image_, [&](const ListedSymbol& symbol) {
      facts_.push_back({"import", std::string(symbol.name),
                        std::format("{}{}", symbol.weak ? "weak " : "", symbol.library.value_or("any library"))});
    });
    for (const objc::Interface& interface : objc::read_interfaces(*image_))
      add_interface(interface);
    for (const auto kind : {StringLiteral::Kind::cstring, StringLiteral::Kind::cfstring})
      for_each_string(*image_, kind, {}, [&](const StringLiteral& string) {
        facts_.push_back({to_string(kind), std::string(string.text)});
      });
    return std::move(facts_);
  }

private:
  std::string code_at(std::optional<Address> address) {
    const auto function = address && options_.function_sizes ? names_.code().function_at(*address) : std::nullopt;
    if (!function || function->start != address)
      return "";
    std::string text = std::format("{} bytes", function->size);
    if (options_.function_contents)
      text +=
          std::format(", code {:08x}", fingerprints_.get(*address, [&] { return fingerprint(*image_, *function); }));
    return text;
  }

  // Methods are listed with their class. Some builders drop stubs and GOTs, and with them their symbols.
  void add_definition(const ListedSymbol& symbol) {
    using enum ListedSymbol::Kind;
    if (symbol.kind == exported) {
      facts_.push_back({"export", std::string(symbol.name), code_at(symbol.address)});
    } else if (symbol.kind == reexported) {
      facts_.push_back(
          {"export", std::string(symbol.name), std::format("from {}", symbol.library.value_or("unknown"))});
    } else if (symbol.kind == local && options_.locals && !is_method_name(symbol.name)) {
      const macho::Section* section = image_->section_at(*symbol.address);
      if (section == nullptr || (!section->is_stubs() && section->role != macho::Section::Role::got))
        facts_.push_back({"local", std::string(symbol.name), code_at(symbol.address)});
    }
  }

  // An ivar's offset is no fact: the builder slides it to fit the superclass.
  void add_interface(const objc::Interface& interface) {
    using enum objc::Interface::Kind;
    const auto text = [](objc::Interface::Name name) { return std::string(name.value_or("?")); };
    const std::string owner = interface.kind == protocol   ? '<' + text(interface.name) + '>'
                              : interface.kind == category ? text(interface.name) + '(' + text(interface.category) + ')'
                                                           : text(interface.name);
    std::string heading = interface.superclass ? ": " + text(interface.superclass) : "";
    for (const objc::Interface::Name& adopted : interface.protocols)
      heading += (heading.empty() ? "<" : " <") + text(adopted) + '>';
    facts_.push_back({to_string(interface.kind), interface.kind == protocol ? text(interface.name) : owner, heading});
    for (const objc::Interface::Method& method : interface.methods) {
      const std::string code = method.is_optional ? "optional" : code_at(method.address);
      facts_.push_back({"method", std::format("{}[{} {}]", method.kind, owner, text(method.selector)),
                        text(method.types) + (code.empty() ? "" : ", ") + code});
    }
    for (const objc::Interface::Property& property : interface.properties)
      facts_.push_back({"property", (property.is_of_class ? "+" : "") + owner + '.' + text(property.name),
                        text(property.attributes)});
    for (const objc::Interface::Ivar& ivar : interface.ivars)
      facts_.push_back({"ivar", owner + '.' + text(ivar.name), text(ivar.type)});
  }

  const macho::Image* image_;
  FactOptions options_;
  NameTable names_;
  AddressMap<std::uint32_t> fingerprints_;
  std::vector<Fact> facts_;
};

bool has_locals(const macho::Image& image) {
  bool found = false;
  for_each_defined_symbol(image, [&](const macho::Symbol& symbol) { found |= !symbol.is_external(); });
  return found;
}

} // namespace

FactOptions comparable_facts(const macho::Image& first, const macho::Image& second) {
  const bool same_architecture = first.cpu.name() == second.cpu.name();
  const bool same_build = first.uuid && first.uuid == second.uuid;
  return {.locals = has_locals(first) && has_locals(second),
          .function_sizes = same_architecture,
          .function_contents = same_architecture && first.cpu.is_arm64() && !same_build};
}

std::vector<Fact> facts_of(const macho::Image& image, FactOptions options) {
  return FactCollector(image, options).collect();
}

} // namespace uncache::symbols
