#pragma once

#include "ioreport_re/vectors/values.h"

#include <functional>

namespace ioreport::binary {

/// Makes a vector's `inputs` and `env` as small as it can while `still_differs` holds. It keeps them well-formed.
[[nodiscard]] vectors::Json shrink(vectors::Json vector,
                                   const std::function<bool(const vectors::Json&)>& still_differs);

} // namespace ioreport::binary
