#include "cli/common/console.h"
#include "cli/common/json_row.h"
#include "cli/common/progress_bar.h"
#include "cli/uncache/commands.h"
#include "dsc/image_search.h"
#include "extract/batch.h"
#include "extract/output_tree.h"
#include "support/escape.h"

#include <algorithm>
#include <format>
#include <map>
#include <memory>

namespace uncache::cli {
namespace {

struct ExtractOptions {
  std::vector<std::string> names;
  std::string folder;
  bool with_dependencies = false;
};

std::vector<std::size_t> select_images(const dsc::Cache& cache, const ExtractOptions& options) {
  std::vector<std::size_t> images =
      options.names.empty() ? dsc::images_matching(cache, "") : std::vector<std::size_t>();
  for (const std::string& name : options.names) {
    const bool is_pattern = dsc::is_glob(name) && !cache.index_of(name);
    const std::vector<std::size_t> found =
        is_pattern ? dsc::images_matching(cache, name) : std::vector{dsc::image_named(cache, name)};
    if (found.empty())
      throw Error("no image matches {}", name);
    images.append_range(found);
  }
  if (options.with_dependencies)
    images = dsc::with_dependencies(cache, std::move(images));
  std::ranges::sort(images);
  images.erase(std::ranges::unique(images).begin(), images.end());
  return images;
}

/// A missing subcache fails thousands of images in the same words, so each cause is given once.
void report_problems(const dsc::Cache& cache, std::span<const extract::Outcome> outcomes) {
  std::map<std::string_view, std::size_t> count_of_error;
  for (const extract::Outcome& outcome : outcomes)
    ++count_of_error[outcome.error];
  for (const extract::Outcome& outcome : outcomes) {
    const std::string_view name = cache.entries()[outcome.image].path;
    if (!outcome.losses.empty())
      report(std::format("note: {}: {}", name, outcome.losses));
    if (const std::size_t count = outcome.error.empty() ? 0 : std::exchange(count_of_error[outcome.error], 0);
        count != 0)
      report(std::format("{}{}: {}", name, count > 1 ? std::format(" and {} more", count - 1) : "", outcome.error));
  }
}

void print_rows(const dsc::Cache& cache, const std::string& folder, std::span<const extract::Outcome> outcomes) {
  const auto unless_empty = [](const std::string& text) { return text.empty() ? std::nullopt : std::optional(text); };
  std::string out;
  for (const extract::Outcome& outcome : outcomes) {
    const std::string_view name = cache.entries()[outcome.image].path;
    JsonRow(out)
        .field("image", name)
        .field("path", unless_empty(outcome.error.empty() ? extract::path_in(folder, name).string() : ""))
        .field("losses", unless_empty(outcome.losses))
        .field("error", unless_empty(outcome.error))
        .end();
  }
  print(out);
}

int run_extract(Inputs& inputs, const ExtractOptions& options) {
  if (options.folder.empty())
    throw UsageError("--output needs a folder");
  const dsc::Cache& cache = inputs.cache();
  const std::vector<std::size_t> images = select_images(cache, options);
  inputs.warn_of_missing_symbols(cache);
  const std::vector<extract::Outcome> outcomes = [&] {
    ProgressBar bar(images.size());
    const bool is_a_set =
        options.names.empty() || options.with_dependencies || std::ranges::any_of(options.names, dsc::is_glob);
    return extract::extract_all(cache, {images, options.folder, is_a_set, [&](std::size_t done) { bar.update(done); }});
  }();

  report_problems(cache, outcomes);
  const std::size_t failed =
      std::ranges::count_if(outcomes, [](const extract::Outcome& outcome) { return !outcome.error.empty(); });
  if (inputs.json)
    print_rows(cache, options.folder, outcomes);
  else if (outcomes.size() != 1)
    print(std::format("{} images in {}\n", outcomes.size() - failed, for_terminal(options.folder)));
  else if (failed == 0)
    print(for_terminal(extract::path_in(options.folder, cache.entries()[images[0]].path).string()) + "\n");
  if (failed != 0 && outcomes.size() > 1)
    report(std::format("{} of {} images failed", failed, outcomes.size()));
  return failed == 0 ? 0 : 1;
}

} // namespace

Command extract_command(Inputs& inputs) {
  const auto options = std::make_shared<ExtractOptions>();
  return {.name = "extract",
          .summary = "Rebuild images as standalone Mach-O files",
          .examples = {"uncache extract libIOReport -o out",
                       "uncache extract 'libsystem_*' IOKit --with-dependencies -o out",
                       "uncache extract -o everything"},
          .options = {{"IMAGE", &options->names, "Images or globs; with none, all images"},
                      {"-o,--output", &options->folder, "The folder in which each image goes at its install name",
                       "DIR", true},
                      {"--with-dependencies", &options->with_dependencies,
                       "Also extract all that they link, directly or not"}},
          .run = [&inputs, options] { return run_extract(inputs, *options); }};
}

} // namespace uncache::cli
