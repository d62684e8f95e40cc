#include "symbols/query/pattern.h"

#include "support/error.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include <array>
#include <cctype>

namespace uncache::symbols {
namespace {

PCRE2_SPTR units_of(std::string_view text) { return reinterpret_cast<PCRE2_SPTR>(text.empty() ? "" : text.data()); }

std::string message_of(int code) {
  std::array<PCRE2_UCHAR, 256> text{};
  pcre2_get_error_message(code, text.data(), text.size());
  return reinterpret_cast<const char*>(text.data());
}

/// The longest run of plain characters before the first group, class, count or escaped letter.
std::string required_text_of(std::string_view expression) {
  std::string longest;
  std::string run;
  const auto end_run = [&](bool last_is_optional) {
    run.resize(run.size() - (last_is_optional && !run.empty() ? 1 : 0));
    if (run.size() > longest.size())
      longest = run;
    run.clear();
  };
  const auto is_punctuation = [](char c) { return std::ispunct(static_cast<unsigned char>(c)) != 0; };
  for (std::size_t at = expression.contains('|') ? expression.size() : 0; at < expression.size(); ++at) {
    const char c = expression[at];
    if (c == '\\' && at + 1 < expression.size() && is_punctuation(expression[at + 1])) {
      run += expression[++at];
    } else if (std::string_view("\\([{").contains(c)) {
      end_run(true); // a quantifier may follow a comment or a \E
      break;
    } else if (std::string_view("*?+.^$").contains(c) || static_cast<unsigned char>(c) >= 0x80) {
      end_run(c == '*' || c == '?');
    } else {
      run += c;
    }
  }
  end_run(false);
  return longest;
}

} // namespace

Pattern Pattern::regex(const std::string& expression, bool ignore_case) {
  Pattern pattern;
  if (expression.empty())
    return pattern;
  int fault = 0;
  PCRE2_SIZE offset = 0;
  // Strings from a binary need not be UTF-8.
  const std::uint32_t options = PCRE2_UTF | PCRE2_MATCH_INVALID_UTF | (ignore_case ? PCRE2_CASELESS : 0);
  pcre2_code* code = pcre2_compile(units_of(expression), expression.size(), options, &fault, &offset, nullptr);
  if (code == nullptr)
    throw Error("the regular expression {} is malformed at offset {}: {}", expression, offset, message_of(fault));
  pattern.code_.reset(code, pcre2_code_free);
  pattern.required_text_ = ignore_case ? "" : required_text_of(expression);
  std::size_t machine_code_size = 0; // stays 0 where the system forbids it, and after (*NO_JIT)
  pcre2_jit_compile(code, PCRE2_JIT_COMPLETE);
  pcre2_pattern_info(code, PCRE2_INFO_JITSIZE, &machine_code_size);
  pattern.is_machine_code_ = machine_code_size != 0;
  return pattern;
}

Pattern Pattern::glob(std::string_view text) {
  std::string expression;
  for (const char c : text)
    if (c == '*' || c == '?')
      expression += c == '*' ? ".*" : ".";
    else
      expression.append(std::ispunct(static_cast<unsigned char>(c)) != 0 ? "\\" : "") += c;
  return regex(text.contains('*') || text.contains('?') ? '^' + expression + '$' : expression, true);
}

bool Pattern::matches(std::string_view text) const {
  if (code_ == nullptr)
    return true;
  thread_local const std::unique_ptr<pcre2_match_data, void (*)(pcre2_match_data*)> data(
      pcre2_match_data_create(1, nullptr), pcre2_match_data_free);
  int result = is_machine_code_ ? pcre2_jit_match(code_.get(), units_of(text), text.size(), 0, 0, data.get(), nullptr)
                                : PCRE2_ERROR_JIT_STACKLIMIT;
  if (result == PCRE2_ERROR_JIT_STACKLIMIT) // the interpreter keeps its stack on the heap
    result = pcre2_match(code_.get(), units_of(text), text.size(), 0, PCRE2_NO_JIT, data.get(), nullptr);
  if (result < 0 && result != PCRE2_ERROR_NOMATCH)
    throw Error("the regular expression gave up: {}", message_of(result));
  return result >= 0;
}

} // namespace uncache::symbols
