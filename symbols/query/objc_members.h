#pragma once

#include "symbols/query/c_types.h"
#include "symbols/query/interfaces.h"

#include <functional>
#include <string>
#include <string_view>

// The lines inside one @interface or @protocol.
namespace uncache::objc {

/// `is_free(name)` claims a name; a subclass may not declare one again that a superclass has.
[[nodiscard]] std::string write_ivars(const Interface& interface, CTypes& types,
                                      const std::function<bool(std::string_view)>& is_free);

/// A property's accessors are not declared again. Their addresses follow it in a comment.
[[nodiscard]] std::string write_properties_and_methods(const Interface& interface, CTypes& types);

} // namespace uncache::objc
