#pragma once

#include "ioreport_re/core/property.h"

#include <any>
#include <cstddef>

// A CoreFoundation that counts references. It aborts on an object that is dead or of the wrong kind.
namespace stand_in {

using ioreport::Property;
using Ref = const void*;

/// These two give the caller one reference.
Ref create(const Property& property);
/// An object of a kind that Property lacks, such as a HID client.
Ref create_opaque(std::any payload);

Property read(Ref ref);
std::any& payload(Ref object);

/// What has been created and not yet released.
std::size_t live_objects();

} // namespace stand_in

extern "C" {
void CFRelease(stand_in::Ref ref);
void CFArrayAppendValue(stand_in::Ref array, stand_in::Ref value);
}
