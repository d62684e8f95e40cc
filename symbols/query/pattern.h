#pragma once

#include <memory>
#include <string>
#include <string_view>

struct pcre2_real_code_8;

namespace uncache::symbols {

/// A compiled pattern, which threads may share. The default one matches everything.
class Pattern {
public:
  Pattern() = default;
  /// In the syntax of PCRE2. It may match anywhere. Throws, with the place, if it is malformed.
  [[nodiscard]] static Pattern regex(const std::string& expression, bool ignore_case = false);
  /// Text that may stand anywhere or, if it has `*` or `?`, a glob for the whole name. Case is ignored.
  /// Brackets stand for themselves, since method names have them.
  [[nodiscard]] static Pattern glob(std::string_view text);

  [[nodiscard]] bool matches_everything() const { return code_ == nullptr; }
  /// ASCII text that every match holds, by which whole sections can be ruled out. It may be empty.
  [[nodiscard]] std::string_view required_text() const { return required_text_; }
  /// Throws if the pattern backtracks past PCRE2's limit on this text.
  [[nodiscard]] bool matches(std::string_view text) const;

private:
  std::shared_ptr<pcre2_real_code_8> code_;
  std::string required_text_;
  bool is_machine_code_ = false;
};

} // namespace uncache::symbols
