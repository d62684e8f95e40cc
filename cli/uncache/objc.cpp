#include "cli/common/console.h"
#include "cli/common/json_row.h"
#include "cli/uncache/commands.h"
#include "support/escape.h"
#include "support/suggest.h"
#include "symbols/query/objc_header.h"
#include "symbols/query/pattern.h"

#include <memory>

namespace uncache::cli {
namespace {

using objc::Interface;

struct ObjcOptions {
  std::string target;
  std::string pattern;
};

void append_json(std::string& out, const Interface& interface) {
  JsonRow row(out);
  row.field(interface.kind == Interface::Kind::protocol ? "protocol" : "class", interface.name);
  if (interface.kind == Interface::Kind::category)
    row.field("category", interface.category);
  row.field("kind", to_string(interface.kind));
  row.address("address", interface.address);
  if (interface.kind == Interface::Kind::cls)
    row.field("superclass", interface.superclass)
        .field("is_root", interface.is_root)
        .field("instance_size", interface.instance_size)
        .list("ivars", interface.ivars, [](std::string& to, const Interface::Ivar& ivar) {
          JsonRow(to)
              .field("name", ivar.name)
              .field("type", ivar.type)
              .field("offset", ivar.offset)
              .field("size", ivar.size)
              .close();
        });
  row.list("protocols", interface.protocols, [](std::string& to, Interface::Name name) {
    name ? JsonRow::append_string(to, *name) : void(to += "null");
  });
  row.list("properties", interface.properties, [](std::string& to, const Interface::Property& property) {
    JsonRow(to)
        .field("kind", property.is_of_class ? "+" : "-")
        .field("name", property.name)
        .field("attributes", property.attributes)
        .close();
  });
  row.list("methods", interface.methods, [&](std::string& to, const Interface::Method& method) {
    JsonRow item(to);
    item.field("kind", std::string_view(&method.kind, 1))
        .field("selector", method.selector)
        .field("types", method.types);
    if (interface.kind == Interface::Kind::protocol)
      item.field("optional", method.is_optional);
    item.address("address", method.address).close();
  });
  if (interface.has_unreadable_list)
    row.field("incomplete", true);
  row.end();
}

void keep_matching(std::vector<Interface>& interfaces, const std::string& glob) {
  const symbols::Pattern pattern = symbols::Pattern::glob(glob);
  Suggestions nearest(glob);
  std::erase_if(interfaces, [&](const Interface& interface) {
    nearest.consider(interface.name.value_or(""));
    return !pattern.matches(interface.name.value_or("")) && !pattern.matches(interface.category.value_or(""));
  });
  if (interfaces.empty())
    throw Error("no class, category or protocol matches {}{}", glob, nearest.hint());
}

std::string dump(const macho::Image& image, const ObjcOptions& options, bool json) {
  std::vector<Interface> interfaces = objc::read_interfaces(image);
  if (!options.pattern.empty())
    keep_matching(interfaces, options.pattern);
  if (!json && !interfaces.empty())
    return "// " + c_quoted(image.name()) + "\n\n" + objc::write_header(interfaces);
  std::string out;
  for (const Interface& interface : interfaces)
    append_json(out, interface);
  return out;
}

} // namespace

Command objc_command(Inputs& inputs) {
  const auto options = std::make_shared<ObjcOptions>();
  return {
      .name = "objc",
      .summary = "Print Objective-C classes, categories and protocols as a header",
      .examples = {"uncache objc Foundation > Foundation.h", "uncache objc Foundation 'NSURL*' --json"},
      .options = {{.names = "TARGET", .value = &options->target, .help = "An image or a Mach-O file", .required = true},
                  {"PATTERN", &options->pattern, "Part of a name, or a glob with * and ?, in any case"}},
      .run = [&inputs, options] {
        const macho::Image& image = inputs.target(options->target);
        print(in_context(image.name(), [&] { return dump(image, *options, inputs.json); }));
        return 0;
      }};
}

} // namespace uncache::cli
