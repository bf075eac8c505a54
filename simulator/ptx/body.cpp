// The statements of one function.
#include <algorithm>
#include <array>

#include "ptx/declaration.hpp"
#include "ptx/lexer.hpp"
#include "ptx/syntax.hpp"

namespace warpcheck::ptx {
namespace {

constexpr int most_nesting = 64;

class BodyParser {
 public:
  explicit BodyParser(const Function& function) : lexer_(function.body, function.body_line) {}

  Body parse() && {
    while (!lexer_.peek().empty()) {
      if (lexer_.accept("{")) {
        if (++depth_ > most_nesting) lexer_.fail("scopes nest too deeply");
        body_.enclosing.push_back(scope_);
        scope_ = body_.enclosing.size() - 1;
      } else if (lexer_.accept("}")) {
        --depth_;
        scope_ = body_.enclosing[scope_];
      } else if (lexer_.accept(".loc")) {
        parse_position();
      } else if (lexer_.accept(".pragma")) {
        lexer_.skip_past(";");
      } else if (lexer_.at_directive()) {
        parse_declaration(lexer_, {.scope = scope_}, body_.variables);
      } else if (!lexer_.accept(";")) {
        parse_statement();
      }
    }
    return std::move(body_);
  }

 private:
  using Coordinates = std::array<std::uint64_t, 3>;

  Coordinates parse_coordinates() { return {lexer_.integer(), lexer_.integer(), lexer_.integer()}; }

  std::uint32_t add_position(const Coordinates& at, std::optional<std::uint32_t> inlined_at) {
    body_.positions.push_back({at[0], at[1], inlined_at});
    return latest_position_[at] = body_.positions.size() - 1;
  }

  void parse_position() {
    const Coordinates at = parse_coordinates();
    std::optional<std::uint32_t> inlined_at;
    std::string_view function;
    while (lexer_.accept(",")) {
      if (lexer_.next() == "inlined_at") {
        const Coordinates caller = parse_coordinates();
        const auto known = latest_position_.find(caller);
        inlined_at = known != latest_position_.end() ? known->second : add_position(caller, {});
      } else {
        function = lexer_.next();
        if (lexer_.accept("+") && lexer_.integer() != 0) function = {};
      }
    }
    // Line 0 marks code that the compiler moved. The line before is the best guess for it.
    const auto position = add_position(at, inlined_at);
    body_.positions[position].function = function;
    if (at[1] != 0) position_ = position;
  }

  void parse_label(std::string_view name) {
    Label label{name, scope_, static_cast<std::uint32_t>(body_.statements.size())};
    if (lexer_.accept(".callprototype") || lexer_.accept(".calltargets")) {
      lexer_.skip_past(";");
      return;
    }
    if (lexer_.accept(".branchtargets")) {
      do {
        label.targets.push_back(lexer_.name());
      } while (lexer_.accept(","));
      lexer_.expect(";");
    }
    body_.labels.push_back(std::move(label));
  }

  void parse_statement() {
    Statement statement{.scope = scope_, .ptx_line = lexer_.line(), .position = position_};
    if (lexer_.accept("@")) statement.guard = parse_scalar();
    const auto word = lexer_.name();
    if (lexer_.accept(":")) return parse_label(word);

    statement.opcode = word.substr(0, word.find('.'));
    for (auto rest = word.substr(statement.opcode.size()); !rest.empty();) {
      statement.modifiers.push_back(rest.substr(1, rest.find('.', 1) - 1));
      rest.remove_prefix(statement.modifiers.back().size() + 1);
    }
    while (lexer_.at_directive()) statement.modifiers.push_back(lexer_.next().substr(1));
    if (lexer_.peek() != ";") {
      do {
        statement.operands.push_back(parse_operand());
      } while (lexer_.accept(","));
    }
    statement.text = {word.begin(), lexer_.peek().begin()};
    lexer_.expect(";");
    body_.statements.push_back(std::move(statement));
  }

  std::uint64_t parse_product(std::uint64_t value) {
    while (lexer_.accept("*")) value *= lexer_.integer();
    return value;
  }

  Operand parse_scalar() {
    Operand operand;
    if (lexer_.at_number() || lexer_.peek() == "-") {
      operand = lexer_.literal();
      operand.value = parse_product(operand.value);
    } else {
      operand.negated = lexer_.accept("!");
      operand.name = lexer_.name();
      if (operand.name == "WARP_SZ") operand = {.kind = Operand::integer, .value = 32};
    }
    while (lexer_.accept("+") || lexer_.peek() == "-") {
      operand.value += parse_product(lexer_.integer());
    }
    return operand;
  }

  Operand parse_list(std::string_view close) {
    Operand list{.kind = Operand::list};
    while (!lexer_.accept(close)) {
      if (!list.items.empty()) lexer_.expect(",");
      list.items.push_back(parse_scalar());
    }
    return list;
  }

  Operand parse_operand() {
    if (lexer_.accept("(")) return parse_list(")");
    if (lexer_.accept("[")) {
      Operand address = parse_scalar();
      address.kind = Operand::address;
      // Texture coordinates may follow. The decoder refuses those instructions by name.
      lexer_.skip_past("]");
      return address;
    }
    Operand first = lexer_.accept("{") ? parse_list("}") : parse_scalar();
    if (!lexer_.accept("|")) return first;
    return {.kind = Operand::pair, .items = {std::move(first), parse_scalar()}};
  }

  Lexer lexer_;
  Body body_;
  std::uint32_t scope_ = 0;
  int depth_ = 0;
  std::optional<std::uint32_t> position_;
  std::map<Coordinates, std::uint32_t> latest_position_;
};

}  // namespace

Body parse_body(const Function& function) { return BodyParser(function).parse(); }

}  // namespace warpcheck::ptx
