#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

// The type encodings of @encode, of methods and of properties.
namespace uncache::objc {

/// It borrows from its encoding.
struct Type {
  enum class Kind : std::uint8_t {
    scalar,    ///< `name` is its C spelling; void, Class and SEL count too
    object,    ///< `name` is the class and any <Protocol>s, if known
    block,     ///< `parts` are the result, the block itself and the parameters, if known
    pointer,   ///< to `parts[0]`
    array,     ///< of `count` times `parts[0]`
    structure, ///< `name` is the tag, or `?`; `parts` are the fields, if they are given
    union_type,
    bit_field, ///< of `count` bits
    atomic,    ///< `parts[0]` made atomic
    complex,   ///< likewise
    unknown,   ///< `?`: a function, or a type that has no code
  };

  Kind kind = Kind::unknown;
  std::string_view qualifiers{}; ///< letters: r const, n in, N inout, o out, O bycopy, R byref, V oneway
  std::string_view name{};
  std::string_view field{}; ///< what it is called, as a part of a structure or union
  std::uint64_t count = 0;
  bool has_fields = false;
  std::vector<Type> parts{};

  [[nodiscard]] bool is_record() const { return kind == Kind::structure || kind == Kind::union_type; }
  [[nodiscard]] bool is_void() const { return kind == Kind::scalar && name == "void"; }
};

/// Nothing if it is empty, cut short, has an unknown code or trailing text, or nests more than 64 deep.
[[nodiscard]] std::optional<Type> decode_type(std::string_view encoding);

/// The result, self, _cmd and the parameters.
[[nodiscard]] std::optional<std::vector<Type>> decode_method_types(std::string_view encoding);

struct PropertyAttributes {
  std::string_view type;
  std::string_view getter{}; ///< empty unless it has a name of its own
  std::string_view setter{};
  std::string_view ownership{}; ///< `copy`, `retain`, `weak` or empty
  bool is_readonly = false;
  bool is_nonatomic = false;
};

[[nodiscard]] PropertyAttributes decode_property(std::string_view attributes);

} // namespace uncache::objc
