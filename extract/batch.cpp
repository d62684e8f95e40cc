#include "extract/batch.h"

#include "extract/extractor.h"
#include "extract/output_tree.h"
#include "support/parallel.h"

#include <algorithm>
#include <map>
#include <memory>
#include <mutex>
#include <thread>

namespace uncache::extract {
namespace {

/// The largest first, so that no core is left alone with one at the end.
std::vector<Outcome*> by_size(const dsc::Cache& cache, std::vector<Outcome>& outcomes) {
  std::vector<Outcome*> order;
  order.reserve(outcomes.size());
  for (Outcome& outcome : outcomes)
    order.push_back(&outcome);
  // The others stay in the cache's order, which reads its files from front to back.
  constexpr std::uint64_t large = std::uint64_t{4} << 20;
  std::ranges::stable_sort(order, std::greater(),
                           [&](const Outcome* outcome) { return cache.code_extent(outcome->image) / large; });
  return order;
}

void link_aliases(const dsc::Cache& cache, OutputTree& tree, std::vector<Outcome>& outcomes) {
  std::vector<Outcome*> written(cache.entries().size());
  for (Outcome& outcome : outcomes)
    if (outcome.error.empty())
      written[outcome.image] = &outcome;
  if (std::ranges::count(written, nullptr) == std::ssize(written))
    return;
  std::mutex mutex;
  const std::vector<dsc::Alias> aliases = cache.aliases();
  parallel_for(aliases.size(), [&](std::size_t i) {
    const dsc::Alias& alias = aliases[i];
    try {
      if (written[alias.image] != nullptr)
        tree.link(alias.path, cache.entries()[alias.image].path);
    } catch (const Error& error) {
      const std::scoped_lock lock(mutex);
      written[alias.image]->error = std::format("its alias {}: {}", alias.path, error.what());
    }
  });
}

} // namespace

std::vector<Outcome> extract_all(const dsc::Cache& cache, const Batch& batch) {
  OutputTree tree(batch.folder);
  std::vector<Outcome> outcomes;
  for (const std::size_t image : batch.images)
    outcomes.push_back({image});
  const std::vector<Outcome*> order = by_size(cache, outcomes);

  constexpr std::size_t images_worth_a_memo = 16;
  const auto memo = order.size() >= images_worth_a_memo ? std::make_unique<symbols::ExportMemo>() : nullptr;
  std::mutex mutex;
  std::map<std::thread::id, Extractor> extractors;
  std::size_t finished = 0;
  parallel_for(order.size(), [&](std::size_t i) {
    Extractor& extractor = [&]() -> Extractor& {
      const std::scoped_lock lock(mutex);
      return extractors.try_emplace(std::this_thread::get_id(), cache, memo.get()).first->second;
    }();
    Outcome& outcome = *order[i];
    try {
      const std::string_view path = cache.entries()[outcome.image].path;
      if (cache.index_of(path) != outcome.image)
        throw Error("an earlier image has the same install name");
      ExtractedImage image = extractor.extract(outcome.image);
      tree.write(path, image);
      outcome.losses = std::move(image.losses);
    } catch (const Error& error) {
      outcome.error = error.what();
    }
    const std::scoped_lock lock(mutex);
    if (batch.progress)
      batch.progress(++finished);
  });
  if (batch.link_aliases)
    link_aliases(cache, tree, outcomes);
  return outcomes;
}

} // namespace uncache::extract
