#include "ioreport_re/powermetrics/plist_reader.h"

#include "ioreport_re/power/decimal.h"
#include "support/error.h"

#include <pugixml.hpp>

namespace ioreport::powermetrics {
namespace {

using uncache::Error;

/// A <dict>, or nothing, in which case it has no keys.
struct Dictionary {
  pugi::xml_node node;

  /// The first, where Apple's program repeats a key.
  [[nodiscard]] pugi::xml_node operator[](std::string_view name) const {
    for (const pugi::xml_node key : node.children("key"))
      if (key.child_value() == name)
        return key.next_sibling();
    return {};
  }

  [[nodiscard]] std::string_view text(std::string_view name) const { return (*this)[name].child_value(); }
  [[nodiscard]] bool is_true(std::string_view name) const { return (*this)[name].name() == std::string_view("true"); }
  [[nodiscard]] auto items(std::string_view name) const { return (*this)[name].children("dict"); }

  /// Missing also for "nan".
  [[nodiscard]] Figure number(std::string_view name, double scale = 1) const {
    std::string_view digits = text(name);
    const std::optional<double> value = take_decimal(digits);
    if (value && !digits.empty())
      throw Error("{} is \"{}\", not a number", name, text(name).substr(0, 30));
    return value ? Figure(*value * scale) : Figure();
  }
};

Residency read_residency(Dictionary block, double mhz_per_unit, const Figures& figures, CaptureStore& store) {
  Residency residency{.idle = block.number("idle_ratio"),
                      .down = block.number("down_ratio"),
                      .mhz = block.number("freq_hz", mhz_per_unit)};
  std::vector<CapturedStep> steps;
  for (const pugi::xml_node node : block.items("dvfm_states"))
    if (const Dictionary step{node}; step.number("freq") && step.number("used_ns"))
      steps.push_back({*step.number("freq"), *step.number("used_ns")});
  set_steps(residency, steps, figures, store);
  return residency;
}

/// From the power if it is there, since the energy is rounded.
Power read_power(Dictionary processor, const std::string& block, const Figures& figures) {
  Figure milliwatts = processor.number(block + "_power");
  if (!milliwatts && figures.ticks != 0)
    milliwatts = processor.number(block + "_energy", 1 / figures.seconds);
  return milliwatts ? captured_power(*milliwatts, figures) : Power();
}

void read_processor(Dictionary processor, Figures& figures, CaptureStore& store) {
  constexpr double from_hz = 1e-6;
  for (const pugi::xml_node node : processor.items("clusters")) {
    const Dictionary entry{node};
    ClusterFigures& cluster = cluster_named(entry.text("name"), figures, store);
    cluster.hardware_counted = entry.is_true("hw_resid_counters");
    cluster.residency = read_residency(entry, from_hz, figures, store);
    for (const pugi::xml_node core : entry.items("cpus"))
      if (const Figure cpu = Dictionary{core}.number("cpu"))
        core_numbered(*cpu, figures).residency = read_residency({core}, from_hz, figures, store);
  }
  figures.cpu_power = read_power(processor, "cpu", figures);
  figures.gpu_power = read_power(processor, "gpu", figures);
  figures.ane_power = read_power(processor, "ane", figures);
  figures.dram_power = read_power(processor, "dram", figures);
  figures.combined_power = read_power(processor, "combined", figures);
}

} // namespace

CapturedReport read_plist(std::string document, CaptureStore& store) {
  pugi::xml_document xml;
  const pugi::xml_parse_result result = xml.load_buffer_inplace(
      document.data(), document.size(), pugi::parse_default | pugi::parse_trim_pcdata, pugi::encoding_utf8);
  if (!result)
    throw Error("the plist that ends here is not XML: {}", result.description());
  const Dictionary top{xml.child("plist").child("dict")};
  std::string_view timestamp = top.text("timestamp");
  const std::optional<std::int64_t> unix_time = take_time(timestamp, "%Y-%m-%dT%TZ");
  const Figure elapsed_ns = top.number("elapsed_ns");
  if (!unix_time || !elapsed_ns)
    throw Error("the plist that ends here is not a report of powermetrics: it lacks timestamp or elapsed_ns");

  for (const auto& [key, sysctl] : {std::pair{"hw_model", "hw.model"}, {"kern_osversion", "kern.osversion"}})
    if (!top.text(key).empty())
      store.machine.sysctls.try_emplace(sysctl, std::string(top.text(key)));
  CapturedReport report = start_report(!top["is_delta"].empty() && !top.is_true("is_delta"), *unix_time, *elapsed_ns);
  Figures& figures = report.figures;
  read_processor({top["processor"]}, figures, store);
  figures.gpu.residency = read_residency({top["gpu"]}, 1, figures, store); // its freq_hz is in MHz
  if (!figures.gpu_power)
    figures.gpu_power = read_power({top["gpu"]}, "gpu", figures);
  if (const std::string_view pressure = top.text("thermal_pressure"); !pressure.empty())
    figures.thermal_level = thermal_level_named(pressure);
  figures.battery_percent = Dictionary{top["battery"]}.number("percent_charge");
  return report;
}

} // namespace ioreport::powermetrics
