#include "ioreport_re/live/smc.h"

#include "ioreport_re/power/inputs.h"
#include "support/byte_view.h"
#include "support/error.h"

#include <algorithm>
#include <array>
#include <bit>
#include <ranges>

namespace ioreport::live {
namespace {

using uncache::ByteView;
using uncache::Error;

enum class Request : std::uint8_t { none = 0, read = 5, key_at_index = 8, key_info = 9 };

/// SMCParamStruct, which goes in and comes out.
struct Message {
  std::uint32_t key = 0;
  std::array<std::byte, 24> version_and_limits{};
  std::uint32_t size = 0;
  std::uint32_t type = 0;
  std::uint32_t attributes = 0;
  std::uint8_t result = 0;
  std::uint8_t status = 0;
  Request request{};
  std::uint8_t padding = 0;
  std::uint32_t index = 0;
  std::array<std::byte, 32> bytes{};

  [[nodiscard]] ByteView data() const { return {bytes, "an SMC value"}; }
};
static_assert(sizeof(Message) == 80 && offsetof(Message, size) == 28 && offsetof(Message, request) == 42 &&
              offsetof(Message, bytes) == 48);

constexpr std::uint32_t handle_event_selector = 2;
constexpr std::uint32_t most_keys = 20'000; // a Mac has two or three thousand

constexpr std::uint32_t code_of(std::string_view name) {
  std::uint32_t code = 0;
  for (const char letter : name)
    code = code << 8 | static_cast<std::uint8_t>(letter);
  return code;
}

/// Nothing if the SMC has no such key, or keeps it from this user.
std::optional<Message> ask(const Connection& smc, const Message& question) {
  Message answer;
  const IoResult<MethodReply> reply =
      smc.iokit().call(smc.port(), {.selector = handle_event_selector,
                                    .struct_in = std::as_bytes(std::span(&question, 1)),
                                    .struct_out = std::as_writable_bytes(std::span(&answer, 1))});
  return reply && reply->struct_size == sizeof answer && answer.result == 0 ? std::optional(answer) : std::nullopt;
}

Connection open_smc(IoKit& iokit) {
  const std::vector<Service> services = find_services(iokit, match_class("AppleSMC"));
  if (services.empty())
    throw Error("this machine has no SMC");
  const auto endpoint = std::ranges::find(services, "AppleSMCKeysEndpoint", &Service::name);
  return (endpoint != services.end() ? *endpoint : services.front()).open();
}

std::uint32_t count_keys(const Connection& smc) {
  const std::optional<Message> answer = ask(smc, {.key = code_of("#KEY"), .size = 4, .request = Request::read});
  const std::uint32_t count = answer ? std::byteswap(answer->data().read<std::uint32_t>(0)) : 0;
  if (count == 0 || count > most_keys)
    throw Error("the SMC does not list its keys");
  return count;
}

/// "flt " is a float and "ioft" a fixed-point number, so that the size tells them apart from here on.
bool is_real_number(const Message& info) {
  return (info.type == code_of("flt ") && info.size == sizeof(float)) ||
         (info.type == code_of("ioft") && info.size == sizeof(std::int64_t));
}

} // namespace

SmcSensors::SmcSensors(IoKit& iokit, std::vector<Sensor>& sensors) : connection_(open_smc(iokit)) {
  for (const std::uint32_t index : std::views::iota(0U, count_keys(connection_))) {
    const std::optional<Message> listed = ask(connection_, {.request = Request::key_at_index, .index = index});
    const Sensor sensor{.kind = Sensor::Kind::smc, .name = printable_id(listed ? listed->key : 0).value_or("")};
    if (sensor.name.empty() || !model_reads_sensor(sensor))
      continue;
    const std::optional<Message> info = ask(connection_, {.key = listed->key, .request = Request::key_info});
    if (info && is_real_number(*info)) {
      keys_.push_back({.code = listed->key, .size = info->size});
      sensors.push_back(sensor);
    }
  }
}

void SmcSensors::read(std::vector<std::optional<double>>& values) const {
  for (const Key key : keys_) {
    const std::optional<Message> answer =
        ask(connection_, {.key = key.code, .size = key.size, .request = Request::read});
    values.push_back(answer.transform([&](const Message& message) {
      return key.size == sizeof(float) ? message.data().read<float>(0)
                                       : static_cast<double>(message.data().read<std::int64_t>(0)) / 65536;
    }));
  }
}

} // namespace ioreport::live
