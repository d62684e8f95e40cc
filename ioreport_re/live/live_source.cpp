#include "ioreport_re/live/live_source.h"

#include "ioreport_re/core/registry.h"
#include "ioreport_re/live/channel_group.h"
#include "ioreport_re/live/clpc.h"
#include "ioreport_re/live/devices.h"
#include "ioreport_re/live/hid.h"
#include "ioreport_re/live/kernel.h"
#include "ioreport_re/live/smc.h"
#include "ioreport_re/live/tasks.h"
#include "ioreport_re/power/inputs.h"
#include "support/error.h"

#include <algorithm>
#include <cstdlib>
#include <ctime>
#include <map>
#include <set>

namespace ioreport::live {
namespace {

/// Lets each part of the machine fail alone, and says so once.
class Attempts {
public:
  explicit Attempts(Warn warn) : warn_(std::move(warn)) {}

  void operator()(std::string_view part, auto work) {
    try {
      work();
    } catch (const uncache::Error& error) {
      if (warn_ && failed_.emplace(part).second)
        warn_(std::format("no {}: {}", part, error.what()));
    }
  }

private:
  Warn warn_;
  std::set<std::string> failed_;
};

std::int32_t utc_offset_now() {
  const std::time_t now = std::time(nullptr);
  std::tm local{};
  return ::localtime_r(&now, &local) != nullptr ? static_cast<std::int32_t>(local.tm_gmtoff) : 0;
}

std::vector<Channel> hidden_channels(IoKit& iokit) {
  const std::optional<Machine::Sysctl> version = read_sysctl("kern.osproductversion");
  const auto* text = version ? std::get_if<std::string>(&*version) : nullptr;
  const char* updates = std::getenv("IOREPORT_CLPC_KEYS");
  return clpc_channels(iokit, text != nullptr ? *text : "", updates != nullptr ? updates : "");
}

class LiveSource final : public Source {
public:
  LiveSource(IoKit& iokit, const SourceOptions& options)
      : iokit_(iokit), extras_(options.extras), attempt_(options.warn) {
    describe();
    subscribe(options);
    attempt_("thermal pressure", [&] { thermal_.emplace(); });
    if (extras_.sensors)
      find_sensors();
  }

  const Machine& machine() const override { return machine_; }
  bool is_live() const override { return true; }

  bool read(Snapshot& snapshot) override {
    snapshot = {.elements = std::move(snapshot.elements)};
    snapshot.elements.assign(machine_.element_count(), Element{});
    for (const Group& group : groups_)
      attempt_(group.title, [&] { group.channels->read(snapshot.elements); });
    read_clocks(snapshot); // next to the counters, before anything slow
    if (thermal_)
      attempt_("thermal pressure", [&] { snapshot.thermal_level = thermal_->level(); });
    if (smc_)
      smc_->read(snapshot.sensors);
    if (hid_)
      hid_->read(snapshot.sensors);
    read_extras(snapshot);
    return true;
  }

private:
  struct Group {
    std::string title;
    std::unique_ptr<ChannelGroup> channels;
  };

  void describe() {
    machine_.timebase = read_timebase();
    machine_.utc_offset_s = utc_offset_now();
    for (const char* name : model_sysctls)
      attempt_(name, [&] {
        if (std::optional<Machine::Sysctl> value = read_sysctl(name))
          machine_.sysctls.emplace(name, *std::move(value));
      });
    for (const std::string& path : model_registry_paths())
      attempt_(path, [&] {
        if (std::optional<Machine::Node> node = read_node(iokit_, path))
          machine_.registry.emplace(path, *std::move(node));
      });
  }

  void subscribe(const SourceOptions& options) {
    // The Model's channels come first, and apart from further ones of the same group, which may be refused.
    std::map<std::pair<bool, std::string>, std::vector<Channel>> wanted;
    for (Channel& channel : machine_channels(iokit_, options.warn)) {
      const std::string group = channel.group.value_or("");
      const bool is_extra = group != clpc_group && !model_reads_group(group, channel.subgroup.value_or(""));
      if (!is_extra || (options.more_channels && options.more_channels(channel)))
        wanted[{is_extra, group}].push_back(std::move(channel));
    }
    for (auto& [key, channels] : wanted) {
      const std::string title = std::format("channels of the group \"{}\"", key.second);
      attempt_(title, [&] {
        groups_.push_back({title, std::make_unique<ChannelGroup>(iokit_, std::move(channels), machine_)});
      });
    }
  }

  void find_sensors() {
    attempt_("SMC sensors", [&] { smc_.emplace(iokit_, machine_.sensors); });
    // The SMC's thermometers are the quicker to read, and say more clearly what they measure.
    if (std::ranges::none_of(machine_.sensors, [](const Sensor& sensor) { return sensor.name.starts_with("Tp"); }))
      attempt_("HID sensors", [&] { hid_.emplace(machine_.sensors); });
  }

  void read_extras(Snapshot& snapshot) {
    if (extras_.battery) {
      attempt_("battery", [&] { snapshot.battery = read_battery(iokit_); });
      attempt_("backlight", [&] { snapshot.backlight = read_backlight(iokit_); });
    }
    if (extras_.network)
      attempt_("network counters", [&] { snapshot.network = read_network(); });
    if (extras_.disks)
      attempt_("disk counters", [&] { snapshot.disks = read_disks(iokit_); });
    if (extras_.interrupts)
      attempt_("interrupt counters", [&] { snapshot.interrupts = read_interrupts(); });
    if (extras_.sfi)
      attempt_("Selective Forced Idle settings", [&] { snapshot.sfi = read_sfi(); });
    if (extras_.tasks)
      attempt_("tasks", [&] { snapshot.tasks = read_tasks(); });
  }

  IoKit& iokit_;
  Extras extras_;
  Attempts attempt_;
  Machine machine_;
  std::vector<Group> groups_;
  std::optional<ThermalPressure> thermal_;
  std::optional<SmcSensors> smc_;
  std::optional<HidSensors> hid_;
};

} // namespace

std::unique_ptr<Source> open_machine(IoKit& iokit, const SourceOptions& options) {
  return std::make_unique<LiveSource>(iokit, options);
}

std::vector<Channel> machine_channels(IoKit& iokit, const Warn& warn) {
  Attempts attempt(warn);
  Catalogue catalogue;
  attempt("IOReport channels", [&] { catalogue = all_channels(iokit); });
  if (warn && !catalogue.problems.empty())
    warn(std::format("drivers whose channels cannot be listed: {} ({})", catalogue.problems.size(),
                     catalogue.problems.front()));
  attempt("CLPC energy counters", [&] { catalogue.channels.append_range(hidden_channels(iokit)); });
  return std::move(catalogue.channels);
}

} // namespace ioreport::live
