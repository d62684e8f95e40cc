#pragma once

#include "macho/image.h"
#include "support/address_map.h"
#include "symbols/destination.h"
#include "symbols/imports.h"
#include "symbols/name_table.h"

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace uncache::symbols {

/// What a call or a pointer leads to. Whatever is not known is absent.
struct Name {
  std::optional<std::string> symbol{}; ///< `_objc_msgSend$` and the selector, for a selector stub
  std::int64_t addend = 0;
  /// Where it is defined. Without a cache to ask, the library that it is imported from.
  std::optional<std::string_view> image{};
  /// In the address space of `definer`, which for a file's import is the cache.
  std::optional<Address> address{};
  const macho::Image* definer = nullptr;
  std::optional<std::string_view> selector{};
  /// The caller's other imports of the same address, when the cache has lost which of them the source named.
  std::vector<std::string_view> aliases{};
};

/// Which of the image's imports a destination is.
struct ImportMatch {
  const Import* import = nullptr;
  std::int64_t addend = 0;
  bool is_certain = true; ///< false if it is merely the first of several imports of that address
};

/// The one call resolver: names what one image's calls and pointers lead to, the way that image's source named it.
/// Tables are made on first use. Each thread needs a Resolver of its own.
class Resolver {
public:
  explicit Resolver(const macho::Image& image, ExportMemo* memo = nullptr) : image_(&image), memo_(memo) {}

  [[nodiscard]] const macho::Image& image() const { return *image_; }
  [[nodiscard]] const ImportTable& imports() const {
    return imports_.get([&] { return ImportTable(*image_, memo_); });
  }
  const NameTable& names() { return names_of(*image_); }
  const NameTable& names_of(const macho::Image& image) { return tables_.try_emplace(&image, image).first->second; }

  [[nodiscard]] Destination follow(Address target) const {
    return symbols::follow(image_->space(), target, &imports());
  }
  /// `origin` is the stub or slot that was followed to `destination`.
  [[nodiscard]] ImportMatch match(Address origin, const Destination& destination) const;
  /// The import that the indirect symbol table gives one of the image's own stubs or slots.
  [[nodiscard]] const Import* listed_import(Address address) const;

  /// For a call or tail call to `target`. The result lives as long as the resolver.
  const Name& name_call(Address target);
  /// For the pointer that is stored at `slot`.
  Name name_slot(Address slot);
  /// For exactly that address, in any image.
  Name name_address(Address address);

private:
  [[nodiscard]] const Import* import_of_slot(Address slot) const;
  Name name_destination(Address origin, const Destination& destination);
  [[nodiscard]] Name name_import(const ImportMatch& match) const;

  const macho::Image* image_;
  ExportMemo* memo_;
  Lazy<ImportTable> imports_;
  Lazy<AddressMap<const Import*>> imports_by_slot_;
  std::map<const macho::Image*, NameTable> tables_;
  std::deque<Name> call_names_;
  AddressMap<const Name*> calls_;
};

} // namespace uncache::symbols
