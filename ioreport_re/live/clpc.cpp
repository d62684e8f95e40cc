#include "ioreport_re/live/clpc.h"

#include "ioreport_re/core/registry.h"
#include "ioreport_re/live/clpc_table.h"
#include "ioreport_re/power/inputs.h"
#include "support/error.h"
#include "support/integer_json.h"
#include "support/mapped_file.h"

#include <nlohmann/json.hpp>

#include <charconv>
#include <map>
#include <ranges>

namespace ioreport::live {
namespace {

using nlohmann::json;
using uncache::Error;

constexpr int first_frozen_macos = 27;
constexpr std::string_view bundle_prefix = "com.apple.driver.Apple";
constexpr ChannelType counter_type = ChannelType::from_word(0x1'0002'0001); // one simple element, category "power"

struct Table {
  std::vector<std::string> blocks;
  std::map<std::string, std::vector<std::uint32_t>> indices;
  std::map<std::string, std::vector<std::string>> keys;
};

void merge(Table& table, const json& source) {
  const auto merge_rows = [&]<typename Rows>(Rows& rows, const char* name) {
    if (source.contains(name))
      for (const auto& [key, row] : source[name].get<Rows>())
        rows[key] = row;
  };
  merge_rows(table.indices, "indices");
  merge_rows(table.keys, "keys");
}

Table load_table(const std::filesystem::path& updates) {
  const json built_in = json::parse(clpc_table);
  Table table{.blocks = built_in["blocks"]};
  merge(table, built_in);
  if (updates.empty())
    return table;
  const uncache::MappedFile file(updates);
  try {
    merge(table, uncache::parse_integer_json<json>(file.view().text()));
  } catch (const std::exception& error) {
    throw Error("{}: {}", updates.string(), error.what());
  }
  return table;
}

std::uint32_t parse_key(const std::string& text) {
  std::uint32_t key = 0;
  if (text.size() != 8 || std::from_chars(text.data(), text.data() + 8, key, 16).ptr != text.data() + 8)
    throw Error("the key \"{}\" is not 8 hexadecimal digits", text);
  return key;
}

std::string short_bundle_name(const Service& driver) {
  const Property bundle = driver.property("CFBundleIdentifier").value_or(Property{});
  const auto* name = bundle.as<std::string>();
  if (name == nullptr)
    throw Error("the driver has no bundle identifier");
  return name->starts_with(bundle_prefix) ? name->substr(bundle_prefix.size()) : *name;
}

} // namespace

std::vector<Channel> clpc_channels(IoKit& iokit, std::string_view macos_version, const std::filesystem::path& updates) {
  int major = 0;
  std::from_chars(macos_version.data(), macos_version.data() + macos_version.size(), major);
  const std::optional<Service> driver = find_service(iokit, match_class("AppleCLPC"));
  if (!driver || major < first_frozen_macos)
    return {};

  const Table table = load_table(updates);
  const std::string bundle = short_bundle_name(*driver);
  const auto indices = table.indices.find(std::to_string(major));
  const auto keys = table.keys.find(bundle);
  if (indices == table.indices.end() || keys == table.keys.end())
    throw Error("their IDs are not known for {} on macOS {}; $IOREPORT_CLPC_KEYS can name a file that has them", bundle,
                major);

  std::vector<Channel> channels;
  for (const auto& [block, index, key] : std::views::zip(table.blocks, indices->second, keys->second)) {
    Channel& channel = channels.emplace_back(unlisted_channel(*driver, std::uint64_t{index} << 32 | parse_key(key)));
    channel.type = counter_type;
    channel.legend_name = block;
    channel.group = clpc_group;
    channel.unit = units::nanojoules;
  }
  return channels;
}

} // namespace ioreport::live
