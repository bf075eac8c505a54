#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "ptx/syntax.hpp"

namespace warpcheck::ptx {

/// Cuts PTX into words, directives (with their dot), quoted strings and single marks.
class Lexer {
 public:
  Lexer(std::string_view text, std::uint32_t first_line);

  /// Empty at the end of the text.
  std::string_view peek() const { return token_; }
  std::uint32_t line() const { return line_; }
  bool at_directive() const { return token_.starts_with('.'); }
  bool at_number() const { return !token_.empty() && token_[0] >= '0' && token_[0] <= '9'; }

  std::string_view next();
  bool accept(std::string_view token);
  void expect(std::string_view token);
  std::string_view name();
  /// A number with an optional sign.
  Operand literal();
  std::uint64_t integer();
  /// Passes the braces that open here, and gives the text between them.
  std::string_view braced_text();
  void skip_past(std::string_view token);

  [[noreturn]] void fail(const std::string& what) const;

 private:
  void skip_blanks();
  bool skip_comment();
  void scan();

  std::string_view text_;
  std::string_view token_;
  std::size_t at_ = 0;
  std::uint32_t line_;
};

}  // namespace warpcheck::ptx
