#pragma once

#include "ioreport_re/vectors/values.h"

#include <string_view>

namespace ioreport::vectors {

inline constexpr std::string_view function_prefix = "IOReport";

/// The answer with which a callback passes over a channel. 0 keeps it.
inline constexpr int skip_answer = 0x10;

/// The side of a vector that says what to call. It borrows the vector.
class Call {
public:
  explicit Call(const Json& vector) : vector_(&vector) {}

  /// Without the prefix: "StateGetResidency".
  [[nodiscard]] std::string_view function() const {
    const std::string_view name = vector_->at("function").get_ref<const std::string&>();
    return name.substr(name.starts_with(function_prefix) ? function_prefix.size() : 0);
  }

  [[nodiscard]] const Json& inputs() const { return vector_->at("inputs"); }
  /// Null if the function has no such argument.
  [[nodiscard]] const Json& operator[](const char* argument) const { return member(inputs(), argument); }
  [[nodiscard]] const Json& env() const { return member(*vector_, "env"); }
  [[nodiscard]] const Json& tags() const { return member(*vector_, "tags"); }

  [[nodiscard]] std::uint64_t word(const char* argument) const { return to_word((*this)[argument]); }
  [[nodiscard]] std::optional<std::string> text(const char* argument) const {
    const Json& value = (*this)[argument];
    return value.is_null() ? std::nullopt : std::optional(value.get<std::string>());
  }

  /// What the callback answers to the `count`th channel, from 0.
  [[nodiscard]] int answer(std::size_t count) const {
    const Json& answers = (*this)["callback"];
    if (answers.is_null())
      return 0;
    return answers.at(answers.empty() ? 0 : count % answers.size()).get<int>();
  }

private:
  const Json* vector_;
};

} // namespace ioreport::vectors
