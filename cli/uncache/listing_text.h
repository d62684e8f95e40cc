#pragma once

#include "disasm/listing.h"

#include <string>

// How `disass` prints the lines of a listing that lie in `shown`.
namespace uncache::cli {

void append_listing_text(std::string& out, const disasm::Listing& listing, Range shown);
void append_listing_json(std::string& out, const disasm::Listing& listing, Range shown);

} // namespace uncache::cli
