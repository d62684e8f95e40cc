#include "cli/common/console.h"
#include "cli/common/json_row.h"
#include "cli/uncache/commands.h"
#include "dsc/image_search.h"
#include "support/escape.h"

#include <format>
#include <memory>

namespace uncache::cli {
namespace {

struct ListOptions {
  std::string pattern;
  bool aliases = false;
};

int list(Inputs& inputs, const ListOptions& options) {
  const dsc::Cache& cache = inputs.cache();
  const std::vector<std::size_t> images = dsc::images_matching(cache, options.pattern);
  if (images.empty() && !options.pattern.empty())
    throw Error("no image matches {}{}", options.pattern, dsc::nearest_images(cache, options.pattern));
  std::vector<std::vector<std::string>> aliases(cache.entries().size());
  if (options.aliases)
    for (dsc::Alias& alias : cache.aliases())
      aliases[alias.image].push_back(std::move(alias.path));

  std::string out;
  for (const std::size_t index : images) {
    const dsc::ImageEntry& entry = cache.entries()[index];
    if (inputs.json) {
      JsonRow row(out);
      row.field("image", entry.path)
          .address("address", entry.address)
          .field("uuid", cache.uuid_of(index).transform(macho::format_uuid));
      if (options.aliases)
        row.strings("aliases", aliases[index]);
      row.end();
      continue;
    }
    out += std::format("{:#x}  {}\n", entry.address, for_terminal(entry.path));
    for (const std::string& alias : aliases[index])
      out += std::format("  alias {}\n", for_terminal(alias));
  }
  print(out);
  return 0;
}

} // namespace

Command list_command(Inputs& inputs) {
  const auto options = std::make_shared<ListOptions>();
  return {.name = "list",
          .summary = "List the images",
          .examples = {"uncache list IOReport", "uncache list '/usr/lib/system/*' --json"},
          .options = {{"PATTERN", &options->pattern, "Part of an install name, or a glob"},
                      {"--aliases", &options->aliases, "Also give each image's other paths"}},
          .run = [&inputs, options] { return list(inputs, *options); }};
}

} // namespace uncache::cli
