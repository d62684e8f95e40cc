#pragma once

#include "ioreport_re/core/sample.h"

namespace ioreport {

/// What each channel of `newer` counted since `older`, with the timestamps of `newer`. Channels pair by key.
///
/// A channel has no elements in the result if either sample lacks it, its type or its states changed, or a counter
/// has no value. Differences are modulo 2^64: a counter that wrapped comes out right, and one that was reset comes out
/// negative as a signed number. A bucket's minimum and maximum stay those of its whole life.
[[nodiscard]] Sample delta(const Sample& older, const Sample& newer);

} // namespace ioreport
