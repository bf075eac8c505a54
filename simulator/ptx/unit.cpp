// The top level of a PTX file.
#include <charconv>

#include "ptx/declaration.hpp"
#include "ptx/lexer.hpp"
#include "ptx/syntax.hpp"

namespace warpcheck::ptx {
namespace {

std::vector<Variable> parse_parameters(Lexer& lexer) {
  std::vector<Variable> parameters;
  if (!lexer.accept("(") || lexer.accept(")")) return parameters;
  do {
    parameters.push_back(parse_variable(lexer));
  } while (lexer.accept(","));
  lexer.expect(")");
  return parameters;
}

void parse_function(Lexer& lexer, bool visible, Unit& unit) {
  Function function{.is_kernel = lexer.next() == ".entry", .visible = visible};
  function.results = parse_parameters(lexer);
  function.name = lexer.name();
  function.parameters = parse_parameters(lexer);
  while (lexer.at_directive()) {
    const auto directive = lexer.next();
    if (directive == ".pragma") lexer.skip_past(";");
    std::uint64_t product = 1;
    while (lexer.at_number()) {
      product *= lexer.integer();
      lexer.accept(",");
    }
    if (directive == ".maxntid" || directive == ".reqntid") function.max_threads = product;
    if (directive == ".reqnctapercluster") function.cluster_blocks = product;
  }
  if (lexer.accept(";")) return;
  function.body_line = lexer.line();
  function.body = lexer.braced_text();
  unit.functions.push_back(std::move(function));
}

void parse_target(Lexer& lexer, Unit& unit) {
  do {
    const auto target = lexer.name();
    if (target.starts_with("sm_")) {
      unit.target = target;
      std::from_chars(target.data() + 3, target.data() + target.size(), unit.architecture);
    }
  } while (lexer.accept(","));
}

/// nvcc writes a byte that is not ASCII as three octal digits.
std::string unescaped(std::string_view text) {
  std::string plain;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] != '\\' || at + 1 == text.size()) {
      plain += text[at];
      continue;
    }
    const std::string_view digits = text.substr(++at, 3);
    unsigned code = static_cast<unsigned char>(digits[0]);
    const char* const end =
        std::from_chars(digits.data(), digits.data() + digits.size(), code, 8).ptr;
    if (end != digits.data()) at += end - digits.data() - 1;
    plain += static_cast<char>(code);
  }
  return plain;
}

void parse_file(Lexer& lexer, Unit& unit) {
  const auto index = lexer.integer();
  if (!lexer.peek().starts_with('"')) lexer.fail("expected a path in quotes");
  const auto quoted = lexer.next();
  unit.files[index] = unescaped(quoted.substr(1, quoted.size() - 2));
  while (lexer.accept(",")) lexer.integer();
}

void parse_definition(Lexer& lexer, Unit& unit) {
  Variable linkage;
  linkage.external = lexer.accept(".extern");
  linkage.visible = lexer.accept(".visible") || lexer.accept(".weak") || lexer.accept(".common");
  if (lexer.peek() == ".entry" || lexer.peek() == ".func") {
    parse_function(lexer, linkage.visible, unit);
  } else {
    parse_declaration(lexer, linkage, unit.variables);
  }
}

}  // namespace

std::string debug_string(const Unit& unit, std::string_view label) {
  const std::size_t start = unit.debug_strings.find(std::string(label) + ':');
  if (label.empty() || start == std::string_view::npos) return {};
  Lexer lexer(unit.debug_strings.substr(start + label.size() + 1), 1);
  std::string text;
  while (lexer.accept(".b8") || lexer.accept(",")) {
    const auto byte = lexer.integer();
    if (byte == 0) break;
    text += static_cast<char>(byte);
  }
  return text;
}

Unit parse_unit(std::string_view text) {
  Unit unit;
  for (Lexer lexer(text, 1); !lexer.peek().empty();) {
    if (lexer.accept(".version")) {
      lexer.literal();
    } else if (lexer.accept(".target")) {
      parse_target(lexer, unit);
    } else if (lexer.accept(".address_size")) {
      if (lexer.integer() != 64) lexer.fail("only 64-bit addresses are supported");
    } else if (lexer.accept(".file")) {
      parse_file(lexer, unit);
    } else if (lexer.accept(".section")) {
      const bool holds_strings = lexer.next() == ".debug_str";
      const std::string_view section = lexer.braced_text();
      if (holds_strings) unit.debug_strings = section;
    } else if (lexer.accept(".pragma")) {
      lexer.skip_past(";");
    } else if (lexer.accept(".alias")) {
      const auto alias = lexer.name();
      lexer.expect(",");
      unit.aliases[alias] = lexer.name();
      lexer.expect(";");
    } else {
      parse_definition(lexer, unit);
    }
  }
  return unit;
}

}  // namespace warpcheck::ptx
