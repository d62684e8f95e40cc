#include "extract/objc_protocols.h"
#include "extract/passes.h"

#include "symbols/objc.h"

namespace uncache::extract {
namespace {

class ObjcRestorer {
public:
  ObjcRestorer(Dylib& dylib, ObjcStrings& strings)
      : dylib_(dylib), strings_(strings), width_(dylib.source.cpu.pointer_size()), reader_(dylib.source),
        protocols_(reader_.protocols()), own_protocols_(dylib, strings, reader_, protocols_) {}

  void run() {
    for (const objc::Class& cls : reader_.classes()) {
      restore(cls.instance);
      restore(cls.meta);
    }
    for (const objc::Category& category : reader_.categories())
      restore(category);
    for (const objc::Protocol& protocol : protocols_)
      restore(protocol);
    for (const macho::Section& section : dylib_.source.sections)
      if (section.name == "__objc_protorefs" || section.name == "__objc_protolist")
        restore_protocol_pointers(section.range);
  }

private:
  void restore(const objc::Text& text, Added kind) {
    if (!text.address || dylib_.is_inside(*text.address))
      return;
    if (macho::Pointer* pointer = dylib_.pointer_at(text.field))
      pointer->target = strings_.own_copy(*text.address, kind).value_or(*text.address);
  }

  /// Points the field at the owner's own list, in place of a list of lists. Returns whether the list is the image's.
  bool restore(const objc::ListPlace& place) {
    if (macho::Pointer* pointer = place.is_of_lists ? dylib_.pointer_at(place.field) : nullptr)
      pointer->target = place.address.value_or(0);
    return place.address && dylib_.source.contains(*place.address);
  }

  void set_relative(const objc::Text& text, std::optional<Address> target) {
    if (target)
      dylib_.patches.emplace_back(text.field, *target, Patch::Kind::relative);
    else
      dylib_.losses.add(Loss::reference, text.field);
  }

  void restore(const objc::MethodList& list) {
    using objc::MethodList;
    if (!restore(list.place))
      return;
    dylib_.set_word(*list.place.address, list.flags & ~(MethodList::direct_selectors | MethodList::direct_types |
                                                        MethodList::uniqued_and_sorted));
    for (const objc::Method& method : list.methods) {
      if ((list.flags & MethodList::relative) == 0) {
        restore(method.selector, Added::selector_names);
        restore(method.types, Added::method_types);
        continue;
      }
      if ((list.flags & MethodList::direct_selectors) != 0)
        set_relative(method.selector, strings_.reference_to(*method.selector.address));
      if ((list.flags & MethodList::direct_types) != 0 || !dylib_.is_inside(*method.types.address))
        set_relative(method.types, strings_.own_copy(*method.types.address, Added::method_types));
    }
  }

  void restore(const objc::PropertyList& list) {
    if (restore(list.place))
      for (const objc::Property& property : list.properties) {
        restore(property.name, Added::selector_names); // where the compiler puts them
        restore(property.attributes, Added::selector_names);
      }
  }

  void restore_protocol_pointers(Range range) {
    for (macho::Fixup& fixup : dylib_.pointers_in(range))
      fixup.pointer.target = own_protocols_.own_copy(fixup.pointer.target).value_or(fixup.pointer.target);
  }

  void restore(const objc::ProtocolList& list) {
    if (restore(list.place))
      restore_protocol_pointers({*list.place.address + width_, list.names.size() * width_});
  }

  void restore(const objc::ClassData& cls) {
    restore(cls.name, Added::class_names);
    restore(cls.ivar_layout, Added::class_names);
    restore(cls.weak_ivar_layout, Added::class_names);
    restore(cls.methods);
    restore(cls.protocols);
    restore(cls.properties);
    for (const objc::Ivar& ivar : cls.ivars) {
      restore(ivar.name, Added::selector_names);
      restore(ivar.type, Added::method_types);
    }
    // The fourth word is unused on disk, and may have been given a prebuilt method cache.
    macho::Pointer* method_cache = dylib_.pointer_at(cls.address + (3 * width_));
    if (method_cache != nullptr && dylib_.imports.at(method_cache->target) == nullptr)
      *method_cache = {};
  }

  void restore(const objc::Category& category) {
    restore(category.name, Added::class_names);
    restore(category.instance_methods);
    restore(category.class_methods);
    restore(category.protocols);
    restore(category.properties);
    restore(category.class_properties);
  }

  void restore(const objc::Protocol& protocol) {
    restore(protocol.name, Added::class_names);
    restore(protocol.demangled_name, Added::class_names);
    restore(protocol.protocols);
    for (const objc::MethodList& list : protocol.methods)
      restore(list);
    restore(protocol.properties);
    restore(protocol.class_properties);
    for (const objc::Text& types : protocol.extended_types)
      restore(types, Added::method_types);
  }

  Dylib& dylib_;
  ObjcStrings& strings_;
  std::uint64_t width_;
  objc::Reader reader_;
  std::vector<objc::Protocol> protocols_;
  OwnProtocols own_protocols_;
};

} // namespace

void restore_objc(Dylib& dylib, ObjcStrings& strings) {
  constexpr std::uint32_t categories_attached = 0x1, optimized_by_dyld = 0x8;
  const macho::Section* info = dylib.source.find_section("__objc_imageinfo");
  if (info == nullptr)
    return;
  const auto flags = dylib.source.contents(*info).named("__objc_imageinfo").read<std::uint32_t>(4);
  dylib.set_word(info->range.start + 4, flags & ~(categories_attached | optimized_by_dyld));
  ObjcRestorer(dylib, strings).run();
}

} // namespace uncache::extract
