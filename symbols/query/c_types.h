#pragma once

#include "symbols/query/identifiers.h"
#include "symbols/query/objc_types.h"

#include <deque>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace uncache::objc {

/// Spells the types of one header in C, and collects the declarations that must come before them.
class CTypes {
public:
  CTypes();

  /// `type` around `declarator`, which is a name or empty: `char name[4]`. Nothing if C cannot say it.
  std::optional<std::string> declare(const Type& type, const std::string& declarator = "");
  /// The same for a field or an ivar, which may be a bit field and must have a known size.
  std::optional<std::string> declare_field(const Type& type, const std::string& name);

  const std::string& class_name(std::string_view name) { return class_names_.spelling(name); }
  const std::string& protocol_name(std::string_view name) { return protocol_names_.spelling(name); }

  /// @class, @protocol, and the structures and unions, each after those that it holds.
  [[nodiscard]] std::string declarations() const;

private:
  struct Record {
    std::string name; ///< such as `struct CGPoint`
    std::optional<std::string> body{};
    bool has_field_names = false;
  };

  std::string object_name(std::string_view encoded);
  std::optional<std::string> declare_block(const Type& block, const std::string& declarator);
  std::optional<std::string> declare_pointer(const Type& pointer, const std::string& declarator);
  std::optional<std::string> record_body(const Type& type);
  Record* record_of(const Type& type);

  Identifiers class_names_, protocol_names_, tags_;
  std::set<std::string_view> classes_, protocols_;
  std::deque<Record> records_;
  std::map<std::string, Record*> by_tag_;   ///< the first with that tag
  std::map<std::string, Record*> by_shape_; ///< one tag may have several layouts
  std::vector<const Record*> defined_;
};

} // namespace uncache::objc
