#include "ioreport_re/emulator/invocation.h"

#include "ioreport_re/emulator/imports.h"
#include "ioreport_re/vectors/signatures.h"

namespace ioreport::emulator {
namespace {

using vectors::Call;
using vectors::Kind;
using vectors::Parameter;

const std::string callback_trap = "(callback)";
constexpr std::uint64_t untouched = 0xDEAD'BEEF'DEAD'BEEF; // in a word_out that the library has not written

const Imports& imports() {
  static const Imports all = [] {
    Imports merged = core_foundation_imports();
    merged.merge(string_imports());
    merged.merge(iokit_imports());
    merged.merge(libc_imports());
    return merged;
  }();
  return all;
}

class Invocation {
public:
  Invocation(Machine& machine, const Library& library, const Call& call)
      : library_(library), call_(call), guest_(machine, call.env()) {
    machine.serve = [this](const std::string& name) { return serve(name); };
  }

  Json run(const vectors::Signature& signature) {
    std::vector<std::uint64_t> arguments;
    arguments.reserve(signature.parameters.size());
    for (const Parameter& parameter : signature.parameters)
      arguments.push_back(pass(parameter.kind, call_[parameter.name]));
    const std::uint64_t result = guest_.machine.call(function(signature.function), arguments);

    output_["return"] = spell(signature.result, result);
    for (std::size_t index = 0; index < arguments.size(); ++index)
      collect(signature.parameters[index], arguments[index]);
    if (signature.environment != vectors::Environment::none)
      output_["iokit"] = guest_.iokit.take_log();
    if (signature.result == Kind::subscription && result != 0) {
      guest_.release(result);
      output_["iokit_on_release"] = guest_.iokit.take_log();
    }
    return output_;
  }

private:
  Address function(std::string_view name) const {
    const auto found = library_.functions().find(std::format("{}{}", vectors::function_prefix, name));
    if (found == library_.functions().end())
      throw Unsupported("the library does not export {}{}", vectors::function_prefix, name);
    return found->second;
  }

  std::uint64_t serve(const std::string& name) {
    if (name == callback_trap) {
      Json& visited = output_["visited"];
      visited.push_back(guest_.objects.to_json(guest_.machine.argument(1)));
      return static_cast<std::uint32_t>(call_.answer(visited.size() - 1));
    }
    const auto import = imports().find(name);
    if (import == imports().end())
      throw Unsupported("it calls {}, which the emulator does not serve", name);
    return import->second(guest_);
  }

  Address holding(std::uint64_t value, std::uint64_t offset = 0) {
    const Address address = guest_.machine.allocate(offset + 16);
    guest_.machine.store(address + offset, value);
    return address;
  }

  /// The library has to make the subscription that it is then given.
  Ref subscribe() {
    const Ref desired = guest_.objects.from_json(vectors::aggregate_json({.channels = {Channel{.key = {1, 1}}}}));
    const Ref subscription = guest_.machine.call(function("CreateSubscription"), {0, desired, holding(0), 0, 0});
    if (subscription == 0)
      throw Unsupported("the library does not make the subscription that this function needs");
    std::ignore = guest_.iokit.take_log();
    return subscription;
  }

  std::uint64_t pass(Kind kind, const Json& value) {
    if (value.is_null() || value == false)
      return 0;
    switch (kind) {
    case Kind::object:
      return guest_.objects.from_json(value);
    case Kind::word:
      return vectors::to_word(value);
    case Kind::c_string: {
      const auto& text = value.get_ref<const std::string&>();
      const Address address = guest_.machine.allocate(text.size() + 1);
      guest_.machine.write_c_string(address, text);
      return address;
    }
    case Kind::callback: // a block, of which only the function is ever read
      return holding(guest_.machine.trap_for(callback_trap), 16);
    case Kind::service:
      return vectors::ScriptedIoKit::service_port(value);
    case Kind::subscription:
      return subscribe();
    case Kind::object_out:
      return holding(0);
    case Kind::word_out:
      return holding(untouched);
    default:
      return static_cast<std::uint32_t>(value.get<std::int64_t>());
    }
  }

  Json spell(Kind kind, std::uint64_t result) {
    switch (kind) {
    case Kind::object:
      return guest_.objects.to_json(result);
    case Kind::word:
      return vectors::hex_word(result);
    case Kind::status:
      return vectors::hex_word(static_cast<std::uint32_t>(result));
    case Kind::uint16:
      return static_cast<std::uint16_t>(result);
    case Kind::uint8:
      return static_cast<std::uint8_t>(result);
    case Kind::boolean:
      return static_cast<std::uint8_t>(result) != 0;
    case Kind::real:
      return vectors::real_json(guest_.machine.real_result());
    case Kind::subscription:
      return result != 0 ? Json(true) : Json();
    default:
      return static_cast<std::int32_t>(result);
    }
  }

  /// What the library stored through an argument, or changed in it.
  void collect(const Parameter& parameter, std::uint64_t argument) {
    if (argument == 0)
      return;
    if (parameter.kind == Kind::object_out) {
      output_[parameter.name] = guest_.objects.to_json(guest_.machine.load(argument));
    } else if (parameter.kind == Kind::word_out) {
      const std::uint64_t word = guest_.machine.load(argument);
      output_[parameter.name] = word == untouched ? Json() : Json(vectors::hex_word(word));
    } else if (parameter.kind == Kind::object) {
      if (Json after = guest_.objects.to_json(argument); after != call_[parameter.name])
        output_["after"][parameter.name] = std::move(after);
    }
  }

  const Library& library_;
  Call call_;
  Guest guest_;
  Json output_;
};

} // namespace

Json invoke(Machine& machine, Library& library, const Call& call) {
  const vectors::Signature* signature = vectors::find_signature(call.function());
  if (signature == nullptr)
    throw Unsupported("we have no counterpart of it");
  machine.reset();
  library.reset();
  try {
    return Invocation(machine, library, call).run(*signature);
  } catch (const Unmapped& crash) {
    if (library.stands_alone() || crash.address < Machine::page_size || crash.address >= Machine::private_space)
      throw;
    throw Unsupported("it uses {:#x}, which is outside the file; name that address with --names", crash.address);
  }
}

} // namespace ioreport::emulator
