#include "disasm/standalone.h"

#include "disasm/lief_reader.h"
#include "disasm/references.h"
#include "macho/unwind_info.h"
#include "symbols/destination.h"
#include "symbols/objc.h"
#include "symbols/page_tracker.h"

#include <algorithm>
#include <format>

namespace uncache::disasm {
namespace {

class Checker {
public:
  explicit Checker(const macho::File& file) : file_(file), image_(file.image()), imports_(image_) {}

  std::vector<Fault> run() && {
    if ((image_.header.flags & macho::mh_dylib_in_cache) != 0)
      add("its header says that it is in a shared cache");
    check_fixups();
    check_code();
    for (const auto& [field, slot] : macho::personality_slots(image_))
      if (!is_sound_slot(slot))
        add("personality routines that are not in the file", field);
    if (file_.has_fixups())
      check_objc();
    if (faults_.empty())
      ask_lief();
    return std::move(faults_);
  }

private:
  void add(std::string what, std::optional<Address> where = std::nullopt) {
    if (const auto known = std::ranges::find(faults_, what, &Fault::what); known != faults_.end())
      ++known->count;
    else
      faults_.push_back({std::move(what), 1, where});
  }

  /// A valid address may lie just past the end of a section.
  [[nodiscard]] bool is_inside(Address address) const {
    return image_.contains(address) || image_.contains(address - 1);
  }

  /// A null stands for a missing weak import.
  [[nodiscard]] bool is_sound_slot(Address slot) const {
    return image_.contains(slot) &&
           (file_.pointer_at(slot) || (file_.has_fixups() && file_.is_null(slot) && imports_.has_missing()));
  }

  void check_fixups() {
    if (!file_.has_fixups()) {
      const auto holds_slots = [](const macho::Section& section) {
        return section.role == macho::Section::Role::got && section.range.size != 0;
      };
      if (!file_.fixups().empty() || std::ranges::any_of(image_.sections, holds_slots))
        add("it has pointers, but no fixups that say where they are");
      return;
    }
    for (const macho::Fixup& fixup : file_.fixups()) {
      if (!fixup.pointer.is_bind()) {
        if (!is_inside(fixup.pointer.target))
          add("pointers that leave the file", fixup.slot);
      } else if (const macho::Bind& bind = file_.binds()[fixup.pointer.bind];
                 bind.symbol.empty() || bind.ordinal < macho::ordinal_weak_lookup ||
                 std::cmp_greater(bind.ordinal, image_.dependencies.size())) {
        add("binds with no name or no library", fixup.slot);
      }
    }
  }

  void check_stub(Address stub) {
    const symbols::Destination end = symbols::follow(file_, stub);
    const bool arrives = end.address ? image_.contains(*end.address) : end.slot && is_sound_slot(*end.slot);
    if (!arrives || (end.sets_selector && !(end.selector && image_.contains(*end.selector))))
      add("stubs that leave the file or lead nowhere", stub);
  }

  /// An adrp is made for one symbol, and its nearest use tells which. If that is in the file, another offset from the
  /// same register is nothing that a linker placed, and so nothing that extraction could repair.
  bool is_stray_use(const symbols::CodeMap& code, Address site) {
    const auto find_all = [&] {
      AddressMap<bool> sites;
      for (const macho::Section& section : image_.sections) {
        if (section.role != macho::Section::Role::code)
          continue;
        symbols::PageTracker tracker(code, section);
        const auto on_page = [&](Address at, arm64::Word) {
          const std::vector<symbols::PageUse>& uses = tracker.uses_of(at).certain;
          if (uses.size() > 1 && image_.contains(uses.front().target))
            for (const symbols::PageUse& use : uses)
              sites.insert(use.site, true);
        };
        code.scan(section, {}, [](Address, arm64::Word) {}, on_page);
      }
      return sites;
    };
    return image_.cpu.is_arm64() && stray_uses_.get(find_all).find(site) != nullptr;
  }

  void check_code() {
    AddressMap<bool> checked;
    const auto check_once = [&](Address stub) {
      if (!std::exchange(checked.insert(stub, false), true))
        check_stub(stub);
    };
    for (const macho::Section& section : image_.sections)
      if (section.type() == macho::s_symbol_stubs && section.stub_size != 0)
        for (std::uint64_t offset = 0; offset < image_.contents(section).size(); offset += section.stub_size)
          check_once(section.range.start + offset);

    const symbols::CodeMap code(image_);
    for (const Reference& reference : find_references(code)) {
      const macho::Section* section = image_.section_at(reference.target);
      if (reference.kind != Reference::Kind::call && reference.kind != Reference::Kind::tail_call) {
        if (!is_inside(reference.target) && !is_stray_use(code, reference.site))
          add("references that leave the file", reference.site);
        else if (section != nullptr && section->role == macho::Section::Role::got &&
                 reference.kind == Reference::Kind::load && !is_sound_slot(reference.target))
          add("loads from a GOT slot that holds no pointer", reference.site);
      } else if (!image_.contains(reference.target)) {
        add("branches that leave the file", reference.site);
      } else if (section != nullptr && section->is_stubs()) {
        check_once(reference.target);
      }
    }
  }

  void check(const objc::Text& text) {
    if (!text.text)
      add("Objective-C names or types that are not in the file", text.field);
  }

  void check(const objc::ListPlace& place) {
    if (place.is_unknown || place.is_of_lists)
      add("Objective-C lists that are not in the file", place.field);
  }

  void check(const objc::MethodList& list) {
    check(list.place);
    for (const objc::Method& method : list.methods) {
      check(method.selector);
      check(method.types);
    }
  }

  void check(const objc::ProtocolList& list) {
    check(list.place);
    if (std::ranges::contains(list.names, std::optional<std::string_view>()))
      add("Objective-C protocols that are not in the file", list.place.field);
  }

  void check_objc() {
    objc::Reader reader(image_);
    for (const objc::Class& cls : reader.classes())
      for (const objc::ClassData* side : {&cls.instance, &cls.meta}) {
        check(side->name);
        check(side->methods);
        check(side->protocols);
        check(side->properties.place);
      }
    for (const objc::Category& category : reader.categories()) {
      check(category.instance_methods);
      check(category.class_methods);
      check(category.protocols);
    }
    for (const objc::Protocol& protocol : reader.protocols()) {
      check(protocol.name);
      check(protocol.protocols);
      for (const objc::MethodList& list : protocol.methods)
        check(list);
    }
  }

  void ask_lief() {
    const LiefReading lief = read_with_lief(file_.file_bytes());
    // A gap between two sections breaks dyld's rules, but takes nothing away from the file.
    if (!lief.layout_fault.empty() && !lief.layout_fault.contains("is not at the expected offset"))
      add(std::format("LIEF refuses its layout: {}", lief.layout_fault));
    std::vector<Address> slots = lief.rebases;
    for (const LiefReading::Bind& theirs : lief.binds) {
      slots.push_back(theirs.slot);
      const auto ours = file_.pointer_at(theirs.slot);
      if (!ours || !ours->is_bind() || file_.binds()[ours->bind].symbol != theirs.symbol)
        add("binds that LIEF reads differently", theirs.slot);
    }
    std::ranges::sort(slots);
    slots.erase(std::ranges::unique(slots).begin(), slots.end());
    if (slots.size() != file_.fixups().size())
      add(std::format("LIEF finds {} fixups where there are {}", slots.size(), file_.fixups().size()));
  }

  const macho::File& file_;
  const macho::Image& image_;
  symbols::ImportTable imports_;
  Lazy<AddressMap<bool>> stray_uses_;
  std::vector<Fault> faults_;
};

} // namespace

std::vector<Fault> find_faults(const macho::File& file) { return Checker(file).run(); }

} // namespace uncache::disasm
