#pragma once

#include "ioreport_re/vectors/call.h"

#include <map>
#include <string_view>

// For each function of Apple's library, the calls to ours that do its job. They only translate: arguments into our
// types, and our results, absent values and exceptions into a vector's `output`.
namespace ioreport::vectors {

using Counterparts = std::map<std::string_view, Json (*)(const Call&)>;

[[nodiscard]] Counterparts reading_counterparts();
[[nodiscard]] Counterparts aggregate_counterparts();
[[nodiscard]] Counterparts sample_counterparts();

inline Json returns(Json result) { return {{"return", std::move(result)}}; }

inline const std::string io_success = "0x0";
inline const std::string io_failure = "0xe00002bc";

/// Plays a vector's callback, and keeps what it was given.
class Callback {
public:
  explicit Callback(const Call& call) : call_(call) {}

  /// Whether it passes over this channel.
  bool skips(const Channel& channel, std::span<const Element> elements = {}) {
    const int answer = call_.answer(visited_.size());
    visited_.push_back(channel_json(channel, elements));
    answers_ |= answer;
    return answer == skip_answer;
  }

  [[nodiscard]] const Json& visited() const { return visited_; }
  /// The OR of its answers.
  [[nodiscard]] int answers() const { return answers_; }

private:
  Call call_;
  Json visited_ = Json::array();
  int answers_ = 0;
};

} // namespace ioreport::vectors
