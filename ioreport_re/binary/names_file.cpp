#include "ioreport_re/binary/names_file.h"

#include "support/error.h"
#include "support/line_reader.h"

#include <algorithm>
#include <charconv>
#include <set>
#include <sstream>

namespace ioreport::binary {
namespace {

using uncache::Error;

constexpr std::size_t most_names = 65536;
constexpr std::size_t longest_symbol = 1024;

std::optional<std::uint64_t> parse_address(std::string_view text) {
  if (text.starts_with("0x") || text.starts_with("0X"))
    text.remove_prefix(2);
  std::uint64_t address = 0;
  const char* last = std::to_address(text.end());
  const auto [end, error] = std::from_chars(std::to_address(text.begin()), last, address, 16);
  return error == std::errc() && end == last ? std::optional(address) : std::nullopt;
}

bool is_symbol(std::string_view text) {
  return !text.empty() && text.size() <= longest_symbol &&
         std::ranges::all_of(text, [](char letter) { return letter > ' ' && letter <= '~'; });
}

} // namespace

std::vector<NamedAddress> read_names(const std::filesystem::path& path) {
  std::vector<NamedAddress> names;
  std::set<std::uint64_t> seen;
  uncache::LineReader reader(path);
  const auto fault = [&](std::string_view cause) {
    return Error("{}:{}: {}", path.string(), reader.line_number(), cause);
  };
  while (const std::optional<std::string_view> line = reader.next()) {
    std::istringstream words(std::string(line->substr(0, line->find('#'))));
    std::string first, symbol, extra;
    if (!(words >> first))
      continue;
    words >> symbol >> extra;
    const bool is_slot = symbol.starts_with('&');
    symbol.erase(0, is_slot ? 1 : 0);
    const std::optional<std::uint64_t> address = parse_address(first);
    if (!address || !is_symbol(symbol) || !extra.empty())
      throw fault("expected a hexadecimal address and a symbol, such as \"0x1f3d098b0 _CFRelease\"");
    if (!seen.insert(*address).second)
      throw fault("this address already has a name");
    if (names.size() == most_names)
      throw fault(std::format("there are more than {} names", most_names));
    names.push_back({*address, symbol, is_slot});
  }
  return names;
}

} // namespace ioreport::binary
