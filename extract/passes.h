#pragma once

#include "extract/binder.h"
#include "extract/dylib.h"
#include "extract/got.h"
#include "extract/objc_strings.h"
#include "extract/stub_table.h"

// Each undoes one thing that the cache's builder did. extractor.cpp has their order.
namespace uncache::extract {

/// Newer builders set thread-local descriptors up in advance, as dyld would at launch.
void restore_thread_locals(Dylib& dylib, Binder& binder);

/// The builder uniques selectors and protocols, rewrites method lists, and attaches categories in advance.
void restore_objc(Dylib& dylib, ObjcStrings& strings);

/// Whatever still leads out of the image becomes a bind or, if it has no name, a plain address.
void bind_pointers(Dylib& dylib, Binder& binder, ObjcStrings& strings);

/// Calls go to the image's own stubs again, and loads to its own slots and selector references.
void restore_arm64_code(Dylib& dylib, Binder& binder, Got& got, StubTable& stubs, ObjcStrings& strings);
void restore_x86_64_code(Dylib& dylib, Got& got);

/// Unwind tables and Swift metadata refer to GOT slots by 32-bit distances.
void restore_relative_references(Dylib& dylib, Got& got);

} // namespace uncache::extract
