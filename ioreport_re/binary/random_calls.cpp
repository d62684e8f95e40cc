#include "ioreport_re/binary/random_calls.h"

#include "ioreport_re/binary/random_channels.h"
#include "ioreport_re/core/legend.h"
#include "ioreport_re/vectors/call.h"

#include <algorithm>

namespace ioreport::binary {
namespace {

using namespace vectors;

Json text_json(const std::optional<std::string>& text) { return text ? Json(*text) : Json(); }

/// Some channels at two moments. All arguments of one call are drawn from it, so that they fit together.
class Scene {
public:
  Scene(Dice& dice, std::string_view function) : dice_(dice), function_(function) {
    options_ = dice.one_in(2) ? 0 : dice.below(4);
    for (std::uint64_t left = 1 + dice.below(4); left > 0; --left) {
      older_.push_back(random_channel(dice, choose_format()));
      newer_.push_back(advanced(dice, older_.back()));
    }
    if (dice.one_in(8))
      std::swap(newer_.front(), newer_.back());
    if (newer_.size() > 1 && dice.one_in(8))
      newer_.pop_back();
  }

  Json argument(const Parameter& parameter) {
    switch (parameter.kind) {
    case Kind::object:
      return object(parameter.name);
    case Kind::word:
      return hex_word(word(parameter.name));
    case Kind::int32: // an index
      return dice_.one_in(8) ? dice_.pick({-1, 5, 20, INT32_MAX}) : static_cast<int>(dice_.below(index_limit()));
    case Kind::uint32:
      return options_;
    case Kind::uint16:
      return dice_.pick({0, 2, 6, 0x100, 0xFFFF});
    case Kind::uint8:
      return dice_.below(6);
    case Kind::c_string:
      return dice_.pick<Json>({nullptr, "", "  > "});
    case Kind::callback:
      return dice_.one_in(2) ? Json{0} : Json{dice_.pick({0, skip_answer}), dice_.pick({0, skip_answer}), 0};
    case Kind::service:
      return dice_.below(driver_count);
    case Kind::subscription:
      return true;
    default: // an output pointer; only `subscribed` is required
      return std::string_view(parameter.name) == "subscribed" || !dice_.one_in(4);
    }
  }

  Json registry() {
    Json services = Json::array();
    for (std::uint64_t id = first_driver_id; id < first_driver_id + driver_count; ++id) {
      Json properties{{legend_key::is_public, true}, {legend_key::legend, legend_of(id)}};
      if (dice_.one_in(8))
        properties.erase(dice_.pick({legend_key::is_public, legend_key::legend}));
      services.push_back(
          {{"id", hex_word(id)}, {"name", "Driver"}, {"class", dice_.pick({"A", "B"})}, {"properties", properties}});
    }
    return with_failure({{"registry", services}}, {"IOServiceGetMatchingServices"});
  }

  Json hub() {
    const Json env{{"hub", {{"token", hex_word(random_counter(dice_))}, {"buffer", hex_bytes(buffer())}}}};
    if (function_ != "CreateSubscription")
      return with_failure(env, {"selector 3"});
    return with_failure(
        env, {"IOServiceGetMatchingService", "IOServiceOpen", "selector 0", "selector 2", "IOConnectMapMemory"});
  }

private:
  const Channel& first() const { return older_.front().channel; }

  std::uint64_t index_limit() const {
    return std::max(older_.front().elements.size(), 1UZ) * (first().type.format == Format::array ? 4 : 1);
  }

  /// Mostly the format that the function is for.
  Format choose_format() {
    for (const auto& [prefix, format] : {std::pair("Simple", Format::simple),
                                         {"SampleCreateDelta", Format::simple},
                                         {"State", Format::state},
                                         {"Histogram", Format::histogram},
                                         {"Array", Format::array}})
      if (function_.starts_with(prefix) && !dice_.one_in(10))
        return format;
    return random_format(dice_);
  }

  std::uint64_t word(std::string_view name) {
    if (name == "driver_id")
      return first().key.driver_id;
    if (name == "channel_id")
      return dice_.one_in(20) ? no_value : first().key.channel_id;
    if (name == "channel_type")
      return first().type.word();
    if (name == "state_id" && !older_.front().elements.empty() && !dice_.one_in(4))
      return older_.front().elements[dice_.below(older_.front().elements.size())].values[slot::state_id];
    if (name == "unit" || name == "from")
      return first().unit.value_or(Unit{}).word;
    if (name == "to") {
      const Unit other = random_unit(dice_);
      return dice_.one_in(10) ? other.word : Unit::of(first().unit.value_or(Unit{}).quantity()).word | other.scale();
    }
    return random_counter(dice_);
  }

  Json object(std::string_view name) {
    if (name == "channel" || function_ == "SampleCreateDelta") {
      const ChannelData& data = name == "newer" ? newer_.front() : older_.front();
      return channel_json(data.channel, data.elements);
    }
    if (name == "older" || name == "samples" || name == "newer")
      return samples(name == "newer" ? newer_ : older_);
    if (name == "source")
      return descriptions(newer_, dice_.below(4));
    if (name == "raw")
      return data_json(buffer());
    if (name == "matching")
      return {{"IOProviderClass", dice_.pick({"A", "B", "C"})}};
    if (name == "group" || name == "subgroup")
      return text_json(random_group(dice_));
    if (name == "name")
      return text_json(first().legend_name);
    if (name == "driver_name")
      return first().driver_name;
    if (name == "info")
      return member(channel_json(first()), legend_key::info);
    return name == "allocator" ? Json() : descriptions(older_, options_);
  }

  static Json descriptions(const std::vector<ChannelData>& all, std::uint64_t options) {
    Aggregate aggregate{.filing = to_filing(options)};
    for (const ChannelData& data : all)
      aggregate.add(data.channel);
    return aggregate_json(aggregate);
  }

  Json samples(const std::vector<ChannelData>& all) const {
    const Json shape = descriptions(all, options_);
    const std::vector<ChannelData> filed = nested_channels(shape);
    return in_shape_of(shape, [&](std::size_t index) {
      const ChannelData& data = *std::ranges::find(all, filed[index].channel, &ChannelData::channel);
      return channel_json(data.channel, data.elements);
    });
  }

  Property::Data buffer() {
    Property::Data bytes;
    for (const ChannelData& data : newer_)
      bytes.append_range(std::as_bytes(std::span(data.elements)));
    if (dice_.one_in(8))
      bytes.resize(dice_.below(bytes.size() + (2 * sizeof(Element))));
    return bytes;
  }

  Json legend_of(std::uint64_t driver_id) const {
    Json legend = Json::array();
    for (const ChannelData& data : older_) {
      if (data.channel.key.driver_id != driver_id)
        continue;
      Json entry = channel_json(data.channel);
      entry[legend_key::channels] = Json::array({entry[legend_key::channel]});
      for (const char* key : {legend_key::channel, legend_key::driver_id, legend_key::driver_name})
        entry.erase(key);
      legend.push_back(std::move(entry));
    }
    return legend;
  }

  Json with_failure(Json env, std::initializer_list<const char*> calls) {
    if (dice_.one_in(10))
      env["fail"][dice_.pick(calls)] = "0xe00002e2";
    return env;
  }

  Dice& dice_;
  std::string_view function_;
  std::uint64_t options_;
  std::vector<ChannelData> older_;
  std::vector<ChannelData> newer_;
};

} // namespace

Json random_call(Dice& dice, const Signature& signature) {
  Scene scene(dice, signature.function);
  Json vector{{"function", std::format("{}{}", function_prefix, signature.function)}, {"tags", Json::array()}};
  for (const Parameter& parameter : signature.parameters)
    vector["inputs"][parameter.name] = scene.argument(parameter);
  if (signature.environment != Environment::none)
    vector["env"] = signature.environment == Environment::registry ? scene.registry() : scene.hub();
  return vector;
}

} // namespace ioreport::binary
