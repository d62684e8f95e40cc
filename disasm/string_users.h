#pragma once

#include "macho/image.h"

#include <map>
#include <span>
#include <string>
#include <vector>

namespace uncache::disasm {

/// For each of `strings` that has any, the image's functions that use it, in address order: by its address, by loading
/// a pointer to it or, for a selector, by calling its stub.
[[nodiscard]] std::map<Address, std::vector<std::string>> find_string_users(const macho::Image& image,
                                                                            std::span<const Address> strings);

} // namespace uncache::disasm
