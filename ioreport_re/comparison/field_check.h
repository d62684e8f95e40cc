#pragma once

#include "ioreport_re/comparison/alignment.h"
#include "ioreport_re/comparison/check.h"

#include <cstddef>
#include <optional>
#include <span>

namespace ioreport::comparison {

/// Compares one field's mean over each stretch, and gives the worst. Nothing if Apple's side never has a value.
[[nodiscard]] std::optional<Check> check_field(const Field& field, std::size_t number,
                                               std::span<const Stretch> stretches);

} // namespace ioreport::comparison
