#pragma once

#include "ioreport_re/power/channel_index.h"
#include "ioreport_re/power/interval.h"
#include "ioreport_re/power/power_histograms.h"

#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

namespace ioreport {

/// The energy of one block of the chip, from the best source that works in each interval.
class EnergyMeter {
public:
  /// Adds a source, worse than those before it: the sum of `channels`, of which a null one does not exist.
  /// `clock` is the channel whose timestamps stand for theirs, if not their own.
  void add_source(std::string_view name, std::span<const MachineChannel* const> channels,
                  const MachineChannel* clock = nullptr);
  void add_sources_of(const EnergyMeter& other) { sources_.append_range(other.sources_); }
  void set_histograms(std::vector<PowerHistogram> histograms) { histograms_ = std::move(histograms); }

  /// Whether the machine has any channel for this block.
  [[nodiscard]] bool exists() const { return !sources_.empty() || !histograms_.empty(); }

  /// From the first source that counted just this interval; then from the histograms; then from a late source.
  [[nodiscard]] Power measure(const Interval& interval) const;

private:
  struct Counter {
    std::size_t element = 0;
    std::size_t clock_element = 0;
    double counts_per_millijoule = 1;
  };
  struct Sum {
    std::string_view name;
    std::vector<Counter> counters{}; ///< none if one is lacking
  };
  struct Count {
    Power power;
    bool timely = false;
  };
  [[nodiscard]] static Count count(const Sum& sum, const Interval& interval);

  std::vector<Sum> sources_;
  std::vector<PowerHistogram> histograms_;
};

} // namespace ioreport
