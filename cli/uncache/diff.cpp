#include "symbols/query/diff.h"
#include "cli/common/console.h"
#include "cli/common/json_row.h"
#include "cli/uncache/commands.h"
#include "cli/uncache/scopes.h"
#include "support/escape.h"

#include <filesystem>
#include <format>
#include <memory>
#include <utility>

namespace uncache::cli {
namespace {

using symbols::Difference;
using Change = Difference::Change;

struct DiffOptions {
  std::string old_path;
  std::string new_path;
  std::string image;
};

bool is_string(const Difference& difference) { return difference.kind.ends_with("string"); }

std::string as_json(std::string_view image, const std::vector<Difference>& differences) {
  std::string out;
  for (const Difference& difference : differences) {
    const bool has_symbol = difference.kind != "image" && difference.kind != "dependency" && !is_string(difference);
    JsonRow row(out);
    row.field("image", image).field("change", to_string(difference.change));
    row.field("symbol", has_symbol ? std::optional<std::string_view>(difference.name) : std::nullopt);
    row.field("kind", difference.kind);
    if (!has_symbol && difference.kind != "image")
      row.field(is_string(difference) ? "text" : "library", difference.name);
    if (!difference.old_detail.empty())
      row.field("old", difference.old_detail);
    if (!difference.new_detail.empty())
      row.field("new", difference.new_detail);
    row.end();
  }
  return out;
}

std::string as_text(std::string_view image, const std::vector<Difference>& differences) {
  const auto sign_of = [](Change change) { return "+-~"[std::to_underlying(change)]; };
  if (differences.empty())
    return "";
  if (differences.front().kind == "image")
    return std::format("{} {}\n", sign_of(differences.front().change), for_terminal(image));
  std::string out = std::format("~ {}\n", for_terminal(image));
  for (const Difference& difference : differences) {
    out += std::format("    {} {:<10}  {}", sign_of(difference.change), difference.kind,
                       is_string(difference) ? c_quoted(difference.name) : for_terminal(difference.name));
    if (difference.change == Change::changed)
      append_for_terminal(out, std::format("  ({}) -> ({})", difference.old_detail, difference.new_detail));
    out += '\n';
  }
  return out;
}

bool is_macho_file(const std::string& path) {
  std::error_code unreadable;
  return std::filesystem::is_regular_file(path, unreadable) && macho::looks_like_macho(MappedFile(path).view());
}

int diff(Inputs& inputs, const DiffOptions& options) {
  const auto show = [&](std::string_view image, const std::vector<Difference>& differences) {
    print(inputs.json ? as_json(image, differences) : as_text(image, differences));
  };
  if (is_macho_file(options.old_path) && is_macho_file(options.new_path)) {
    if (!options.image.empty())
      throw UsageError("IMAGE goes with two caches, and these are Mach-O files");
    const macho::Image& old_image = inputs.target(options.old_path);
    const macho::Image& new_image = inputs.target(options.new_path);
    show(new_image.name(),
         in_context(new_image.name(), [&] { return symbols::compare_images(&old_image, &new_image); }));
    return 0;
  }
  const dsc::Cache& old_cache = inputs.open_cache(options.old_path);
  const dsc::Cache& new_cache = inputs.open_cache(options.new_path);
  inputs.warn_of_missing_symbols(old_cache);
  inputs.warn_of_missing_symbols(new_cache);
  if (options.image.empty())
    return report_faults(symbols::compare_caches(old_cache, new_cache, show));
  symbols::compare_named_image(old_cache, new_cache, options.image, show);
  return 0;
}

} // namespace

Command diff_command(Inputs& inputs) {
  const auto options = std::make_shared<DiffOptions>();
  return {.name = "diff",
          .summary = "List the images, symbols, classes and strings that differ between two caches",
          .examples = {"uncache diff macos-26/ macos-27/", "uncache diff macos-26/ macos-27/ libIOReport --json",
                       "uncache diff old/libIOReport.dylib new/libIOReport.dylib"},
          .options = {{.names = "OLD_CACHE",
                       .value = &options->old_path,
                       .help = "A cache, or a Mach-O file",
                       .required = true},
                      {.names = "NEW_CACHE", .value = &options->new_path, .help = "Another", .required = true},
                      {"IMAGE", &options->image, "Compare only this image"}},
          .run = [&inputs, options] { return diff(inputs, *options); }};
}

} // namespace uncache::cli
