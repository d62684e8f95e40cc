#include "disasm/logs.h"

#include "disasm/probes.h"
#include "disasm/references.h"
#include "symbols/literals.h"

#include <algorithm>
#include <array>
#include <format>
#include <set>
#include <utility>

namespace uncache::disasm {
namespace {

using enum LogSite::Kind;

/// A function that logs, and which of its arguments say what.
struct Logger {
  std::string_view symbol;
  LogSite::Kind kind;
  Register subject; ///< the format, or the kdebug ID
  std::optional<Register> type{};
  std::optional<Register> name{};
  std::uint32_t id_base = 0; ///< if not 0, the subject is only the code of an ID that has these other bits
};

constexpr Logger os_log_impl{"__os_log_impl", os_log, 3, 2};
constexpr Logger os_log_compose{"__os_log_send_and_compose_impl", os_log, 7, 6};
constexpr Logger os_log_pack{"__os_log_pack_fill", os_log, 4};
constexpr Logger signpost_impl{"__os_signpost_emit_with_name_impl", signpost, 5, 2, 4};
constexpr Logger activity_create{"__os_activity_create", activity, 1};
constexpr std::uint32_t app_signposts = 0x210A0000;

constexpr auto loggers = std::to_array<Logger>({
    os_log_impl,
    os_log_compose,
    os_log_pack,
    signpost_impl,
    activity_create,
    {"__os_activity_initiate", activity, 1},
    {"__os_activity_initiate_f", activity, 1},
    {"__os_log_debug_impl", os_log, 3, 2},
    {"__os_log_error_impl", os_log, 3, 2},
    {"__os_log_fault_impl", os_log, 3, 2},
    {"__os_log_internal", os_log, 3, 2},
    {"__os_signpost_emit_unreliably_with_name_impl", signpost, 5, 2, 4},
    {"_NSLog", ns_log, 0},
    {"_NSLogv", ns_log, 0},
    {"_kdebug_trace", kdebug, 0},
    {"_kdebug_trace_string", kdebug, 0},
    {"_kdebug_signpost", kdebug, 0, {}, {}, app_signposts},
    {"_kdebug_signpost_start", kdebug, 0, {}, {}, app_signposts | 1},
    {"_kdebug_signpost_end", kdebug, 0, {}, {}, app_signposts | 2},
});

const Logger* logger_named(const symbols::Name& name) {
  const auto found = name.symbol ? std::ranges::find(loggers, *name.symbol, &Logger::symbol) : loggers.end();
  return found != loggers.end() ? &*found : nullptr;
}

/// os_log_type_t, or os_signpost_type_t.
std::optional<std::string_view> type_name(LogSite::Kind kind, std::uint64_t argument) {
  const auto type = static_cast<std::uint8_t>(argument);
  if (type < 3)
    return (kind == signpost ? std::array{"event", "begin", "end"} : std::array{"default", "info", "debug"})[type];
  if (kind == os_log && (type == 0x10 || type == 0x11))
    return type == 0x10 ? "error" : "fault";
  return std::nullopt;
}

/// The call that instruction `index` hands an address to, on a path with no choice in it. Compilers merge the calls of
/// several log statements into one, so each path to it sets another format.
std::optional<Address> call_fed_by(const Body& body, std::size_t index) {
  constexpr int longest_path = 64;
  const Register argument = body.instructions[index].operation.to;
  std::optional<std::size_t> next = index + 1;
  for (int steps = 0; steps < longest_path && next && *next < body.instructions.size(); ++steps) {
    const Instruction& instruction = body.instructions[*next];
    if (body.is_left_by(instruction))
      return instruction.address;
    if ((instruction.written >> argument & 1) != 0)
      break;
    next = instruction.flow == Instruction::Flow::next                         ? *next + 1
           : instruction.flow == Instruction::Flow::jump && instruction.target ? body.index_of(*instruction.target)
                                                                               : std::nullopt;
  }
  return std::nullopt;
}

class Finder {
public:
  explicit Finder(Analysis& analysis) : analysis_(&analysis) {
    if (const macho::Section* section = analysis.image().find_section("__oslogstring"))
      formats_ = section->range;
  }

  std::vector<LogSite> run();

private:
  [[nodiscard]] bool may_log(const Reference& reference) const;
  [[nodiscard]] const Logger* logger_of(const Call& call) const;
  [[nodiscard]] std::optional<std::string> text_at(std::optional<Address> address, LogSite::Kind kind) const;
  bool add_site(const Call& call);
  std::set<Address> add_merged_sites(const Body& body, const std::vector<Call>& calls);
  void search(Range function);

  Analysis* analysis_;
  Range formats_;
  std::set<Address> used_texts_; ///< in the function at hand
  std::vector<LogSite> sites_;
};

bool Finder::may_log(const Reference& reference) const {
  if (reference.kind == Reference::Kind::call || reference.kind == Reference::Kind::tail_call)
    return logger_named(analysis_->resolver().name_call(reference.target)) != nullptr;
  return formats_.contains(reference.target) ||
         (is_got_slot(analysis_->image(), reference.target) &&
          !analysis_->image().space().objc_pool().contains(reference.target) &&
          logger_named(analysis_->callee({.slot = reference.target})) != nullptr);
}

// The compiler puts only the texts of os_log, signposts and activities in __oslogstring. So where the callee is
// unknown, or is an outlined part of the caller, the argument that has such a text tells which logger it is.
const Logger* Finder::logger_of(const Call& call) const {
  const symbols::Name& callee = analysis_->callee(call);
  if (const Logger* named = logger_named(callee))
    return named;
  if (call.returns_at_once || (callee.symbol && callee.definer != &analysis_->image()))
    return nullptr;
  const auto has_text = [&](Register number) { return formats_.contains(call.arguments[number].value_or(UINT64_MAX)); };
  if (has_text(activity_create.subject) && call.arguments[0] == analysis_->image().address())
    return &activity_create;
  if (has_text(os_log_impl.subject))
    return &os_log_impl;
  if (has_text(os_log_compose.subject))
    return &os_log_compose;
  if (has_text(*signpost_impl.name) || has_text(signpost_impl.subject))
    return text_at(call.arguments[signpost_impl.subject], signpost) ? &signpost_impl : &os_log_pack;
  return nullptr;
}

std::optional<std::string> Finder::text_at(std::optional<Address> address, LogSite::Kind kind) const {
  const macho::AddressSpace& space = analysis_->image().space();
  if (!address || kind == ns_log)
    return address ? symbols::read_cfstring(space, *address) : std::nullopt;
  return symbols::read_c_string(space, *address).transform([](std::string_view text) { return std::string(text); });
}

bool Finder::add_site(const Call& call) {
  const Logger* logger = logger_of(call);
  if (logger == nullptr)
    return false;
  const auto argument = [&](std::optional<Register> number) { return number ? call.arguments[*number] : std::nullopt; };
  const auto subject = argument(logger->subject);
  LogSite site{call.site, logger->kind, analysis_->callee(call).symbol};
  if (logger->kind != kdebug)
    site.format = text_at(subject, logger->kind);
  else if (subject)
    site.debug_id = {
        static_cast<std::uint32_t>(logger->id_base != 0 ? logger->id_base | (bits(*subject, 0, 14) << 2) : *subject)};
  site.name = text_at(argument(logger->name), signpost);
  // An outlined function may yet set the type.
  if (const auto type = argument(logger->type);
      type && (!site.callee || logger_named(analysis_->callee(call)) != nullptr))
    site.type = type_name(logger->kind, *type);
  used_texts_.insert({subject.value_or(0), argument(logger->name).value_or(0)});
  sites_.push_back(std::move(site));
  return true;
}

/// Returns the sites of the calls that it has listed.
std::set<Address> Finder::add_merged_sites(const Body& body, const std::vector<Call>& calls) {
  std::set<Address> listed;
  for (std::size_t i = 0; i < body.instructions.size(); ++i) {
    const Instruction& instruction = body.instructions[i];
    const Register number = instruction.operation.to;
    if (!instruction.data || instruction.data->access != Access::address ||
        instruction.operation.kind != Operation::Kind::add || number >= Call::argument_count)
      continue;
    const auto site = call_fed_by(body, i);
    const auto found = site ? std::ranges::lower_bound(calls, *site, {}, &Call::site) : calls.end();
    if (found == calls.end() || found->site != site || found->arguments[number])
      continue;
    Call call = *found;
    call.arguments[number] = instruction.data->address;
    const Logger* logger = logger_of(call);
    const bool has_subject = logger != nullptr && (number == logger->subject ||
                                                   (number == logger->name && found->arguments[logger->subject]));
    // Where the callee is unknown, one text in the place of a signpost's name or format does not tell which it is.
    if (has_subject && (logger != &os_log_pack || logger_named(analysis_->callee(call)) != nullptr) && add_site(call))
      listed.insert(call.site);
  }
  return listed;
}

void Finder::search(Range function) {
  const Body body = analysis_->reader().read(function);
  const std::vector<Call> calls = trace(analysis_->code(), body).calls;
  used_texts_.clear();
  const std::set<Address> merged = add_merged_sites(body, calls);
  for (const Call& call : calls)
    if (!merged.contains(call.site))
      add_site(call);
  for (const Instruction& instruction : body.instructions)
    if (instruction.data && formats_.contains(instruction.data->address) &&
        !used_texts_.contains(instruction.data->address))
      sites_.push_back(
          {.address = instruction.address, .kind = log_text, .format = text_at(instruction.data->address, os_log)});
}

std::vector<LogSite> Finder::run() {
  Range searched;
  for (const Reference& reference : find_references(analysis_->code()))
    if (!searched.contains(reference.site) && may_log(reference))
      if (const auto function = analysis_->function_at(reference.site))
        search(searched = *function);
  for (const Probe& probe : find_probes(analysis_->image()))
    sites_.push_back({.address = probe.site, .kind = dtrace, .name = std::format("{}:{}", probe.provider, probe.name)});
  std::ranges::stable_sort(sites_, {}, &LogSite::address);
  return std::move(sites_);
}

} // namespace

std::string_view to_string(LogSite::Kind kind) {
  return std::array{
      "os_log", "NSLog", "signpost", "activity", "kdebug", "dtrace", "log_text"}[std::to_underlying(kind)];
}

std::vector<LogSite> find_log_sites(Analysis& analysis) { return Finder(analysis).run(); }

} // namespace uncache::disasm
