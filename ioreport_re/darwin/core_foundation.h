#pragma once

#include "ioreport_re/core/property.h"

#include <memory>
#include <string>
#include <vector>

// CoreFoundation objects, to and from Property. The library is loaded on first use.
namespace ioreport::darwin::cf {

/// A borrowed CFTypeRef, which may be null.
using Ref = const void*;

struct Release {
  void operator()(Ref object) const noexcept;
};
/// Takes the result of a Create or Copy function, which may be null.
using Owned = std::unique_ptr<const void, Release>;

/// Arrays and dictionaries are mutable, and integers have 64 bits. Throws Error for text that is not UTF-8.
[[nodiscard]] Owned create(const Property& property);

/// A deep copy. Null, other kinds of object, and whatever is nested more than 64 deep become std::monostate.
/// IOKit hands over numbers of 32 bits as signed, so those from 2^31 up come out negative.
[[nodiscard]] Property read(Ref object);

/// The items of an array, borrowed from it. Empty for anything else.
[[nodiscard]] std::vector<Ref> items(Ref array);

/// A value borrowed from a dictionary. Null if it is absent, or if that is no dictionary.
[[nodiscard]] Ref find(Ref dictionary, const std::string& key);

} // namespace ioreport::darwin::cf
