#pragma once

#include "ioreport_re/binary/dice.h"
#include "ioreport_re/vectors/signatures.h"
#include "ioreport_re/vectors/values.h"

namespace ioreport::binary {

/// A well-formed vector for the function, without an output.
[[nodiscard]] vectors::Json random_call(Dice& dice, const vectors::Signature& signature);

} // namespace ioreport::binary
