#include "symbols/query/objc_header.h"

#include "support/escape.h"
#include "symbols/query/c_types.h"
#include "symbols/query/objc_members.h"

#include <algorithm>
#include <deque>
#include <format>
#include <map>
#include <set>

namespace uncache::objc {
namespace {

using Kind = Interface::Kind;

/// Clang wants a superclass, a category's class and an adopted protocol defined first, and not merely declared.
class HeaderWriter {
public:
  explicit HeaderWriter(std::span<const Interface> interfaces) : interfaces_(interfaces) {
    for (const Interface& interface : interfaces)
      if (interface.name && interface.kind != Kind::category)
        entries_.try_emplace({interface.kind, *interface.name}, &interface);
  }

  std::string write() {
    for (const Interface& interface : interfaces_)
      if (interface.kind == Kind::category || !interface.name)
        write_interface(interface, 0);
      else if (entries_.at({interface.kind, *interface.name}).interface == &interface)
        require(interface.kind, *interface.name, 0);
      else if (interface.kind == Kind::cls) // each object file has a copy of a protocol, but this is another class
        write_interface(interface, 0, true);
    return types_.declarations() + (elsewhere_.empty() ? "" : "\n// Defined elsewhere:\n") + elsewhere_ + body_;
  }

private:
  static constexpr int deepest = 256; // of inheritance; real chains stay under 20

  struct Entry {
    const Interface* interface = nullptr;
    enum class State : std::uint8_t { waiting, started, written } state = State::waiting;
    const Entry* superclass = nullptr;
    int ancestors = 0;
    std::set<std::string_view> ivars{};
  };

  const std::string& spelling(Kind kind, std::string_view name) {
    return kind == Kind::protocol ? types_.protocol_name(name) : types_.class_name(name);
  }

  /// Writes it if it is not yet written. Null if that cannot be done first, as in a cycle.
  const Entry* require(Kind kind, std::string_view name, int depth) {
    Entry& entry = entries_[{kind, name}];
    if (entry.state == Entry::State::waiting && depth < deepest) {
      entry.state = Entry::State::started;
      if (entry.interface != nullptr)
        write_interface(*entry.interface, depth + 1);
      else
        elsewhere_ +=
            std::format("@{} {} @end\n", kind == Kind::protocol ? "protocol" : "interface", spelling(kind, name));
      entry.state = Entry::State::written;
    }
    return entry.state == Entry::State::written && entry.ancestors < deepest ? &entry : nullptr;
  }

  std::string adopted(const Interface& interface, int depth, std::string& notes) {
    std::string list;
    for (const Interface::Name& name : interface.protocols)
      if (name && require(Kind::protocol, *name, depth) != nullptr)
        list += (list.empty() ? " <" : ", ") + types_.protocol_name(*name);
      else if (name)
        notes += std::format("// It adopts {}.\n", c_quoted(*name));
    if (const auto unknown = std::ranges::count(interface.protocols, Interface::Name()))
      notes += std::format("// It adopts {} unknown protocol{}.\n", unknown, unknown == 1 ? "" : "s");
    return list.empty() ? list : list + '>';
  }

  std::string class_heading(const Interface& interface, Entry& entry, int depth, std::string& notes) {
    entry.superclass = interface.superclass ? require(Kind::cls, *interface.superclass, depth) : nullptr;
    if (entry.superclass != nullptr) {
      entry.ancestors = entry.superclass->ancestors + 1;
      return " : " + types_.class_name(*interface.superclass);
    }
    if (!interface.is_root)
      notes +=
          std::format("// Its superclass is {}.\n", interface.superclass ? c_quoted(*interface.superclass) : "unknown");
    return "";
  }

  /// `entry` is that of a class.
  std::string ivars(const Interface& interface, Entry& entry) {
    const std::string lines = write_ivars(interface, types_, [&](std::string_view name) {
      for (const Entry* ancestor = entry.superclass; ancestor != nullptr; ancestor = ancestor->superclass)
        if (ancestor->ivars.contains(name))
          return false;
      return entry.ivars.insert(name).second;
    });
    return lines.empty() ? "" : " {\n" + lines + "}";
  }

  void write_interface(const Interface& interface, int depth, bool name_is_taken = false) {
    const bool is_category = interface.kind == Kind::category;
    const bool has_own_name =
        interface.name && !name_is_taken && (!is_category || require(Kind::cls, *interface.name, depth) != nullptr);
    const std::string_view name =
        has_own_name ? *interface.name : made_names_.emplace_back(std::format("Unknown.{}", made_names_.size() + 1));
    if (is_category)
      require(Kind::cls, name, depth);
    std::string heading = spelling(interface.kind, name);
    std::string notes;
    if (heading != interface.name)
      notes += std::format("// Its name is {}.\n", interface.name ? c_quoted(*interface.name) : "unknown");
    if (interface.has_unreadable_list)
      notes += "// Some of its lists cannot be read.\n";

    Entry& entry = entries_[{interface.kind, name}];
    if (is_category)
      heading += std::format(" ({})", Identifiers().claim(interface.category.value_or("Unknown")));
    else if (interface.kind == Kind::cls)
      heading += class_heading(interface, entry, depth, notes);
    heading += adopted(interface, depth, notes);
    heading += ivars(interface, entry);
    body_ += std::format("\n{}@{} {}\n{}@end\n", notes, interface.kind == Kind::protocol ? "protocol" : "interface",
                         heading, write_properties_and_methods(interface, types_));
  }

  std::span<const Interface> interfaces_;
  std::map<std::pair<Kind, std::string_view>, Entry> entries_;
  std::deque<std::string> made_names_;
  CTypes types_;
  std::string elsewhere_, body_;
};

} // namespace

std::string write_header(std::span<const Interface> interfaces) { return HeaderWriter(interfaces).write(); }

} // namespace uncache::objc
