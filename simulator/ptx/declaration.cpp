#include "ptx/declaration.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace warpcheck::ptx {
namespace {

constexpr std::uint64_t most_variable_bytes = std::uint64_t{1} << 40;

/// Everything before the name. `bytes` is the size of one element.
Variable parse_attributes(Lexer& lexer, Variable variable) {
  std::uint64_t elements = 1;
  std::uint64_t alignment = 0;
  bool describes_pointee = false;
  while (lexer.at_directive()) {
    const auto word = lexer.next().substr(1);
    if (const auto type = type_named(word)) {
      variable.type = *type;
    } else if (const auto space = space_named(word)) {
      if (!describes_pointee) variable.space = *space;
    } else if (word == "align") {
      const auto value = lexer.integer();
      if (!std::has_single_bit(value) || value > 65536) lexer.fail("bad alignment");
      if (!describes_pointee) alignment = value;
    } else if (word == "v2" || word == "v4") {
      elements = word[1] - '0';
    } else if (word == "ptr") {
      describes_pointee = true;
    } else if (word == "attribute") {
      lexer.expect("(");
      variable.managed = lexer.accept(".managed");
      lexer.skip_past(")");
    } else {
      lexer.fail("a variable cannot be ." + std::string(word));
    }
  }
  if (variable.type.bits == 0 || variable.space == Space::generic) {
    lexer.fail("a variable needs a state space and a type");
  }
  variable.bytes = elements * ((variable.type.bits + 7) / 8);
  variable.alignment = alignment != 0 ? alignment : variable.bytes;
  return variable;
}

/// `name`, `generic(name)`, either with an offset.
Relocation parse_address(Lexer& lexer) {
  Relocation address{.symbol = lexer.name()};
  if (address.symbol == "generic" && lexer.accept("(")) {
    address.symbol = lexer.name();
    lexer.expect(")");
  }
  if (lexer.accept("+") || lexer.peek() == "-") address.addend = lexer.integer();
  return address;
}

void parse_element(Lexer& lexer, Variable& variable) {
  const unsigned bytes = (variable.type.bits + 7) / 8;
  std::optional<Relocation> address;
  Operand number{.kind = Operand::integer};
  if (lexer.at_number() || lexer.peek() == "-") {
    number = lexer.literal();
    if (lexer.accept("(")) {  // 0xFF00(name) is the second byte of an address.
      address = parse_address(lexer);
      address->shift = std::countr_zero(number.value) % 64;
      lexer.expect(")");
    }
  } else {
    address = parse_address(lexer);
  }
  if (address) {
    address->offset = variable.initial.size();
    address->bytes = std::min(bytes, 8U);
    variable.relocations.push_back(*address);
  }
  if (number.kind == Operand::f64 && bytes == 4) {
    number.value =
        std::bit_cast<std::uint32_t>(static_cast<float>(std::bit_cast<double>(number.value)));
  }
  for (unsigned i = 0; i < bytes; ++i) {
    variable.initial.push_back(i < 8 ? static_cast<std::uint8_t>(number.value >> 8 * i) : 0);
  }
}

void parse_initializer(Lexer& lexer, Variable& variable) {
  std::size_t depth = 0;
  do {
    while (lexer.accept("{")) ++depth;
    if (lexer.peek() != "}") parse_element(lexer, variable);
    while (depth > 0 && lexer.accept("}")) --depth;
  } while (depth > 0 && lexer.accept(","));
  if (depth > 0) lexer.fail("expected '}'");
  if (variable.bytes == 0) variable.bytes = variable.initial.size();
  if (variable.initial.size() > variable.bytes) lexer.fail("too many initial values");
}

Variable parse_declarator(Lexer& lexer, Variable variable) {
  variable.name = lexer.name();
  if (lexer.accept("<")) {
    variable.range = lexer.integer();
    lexer.expect(">");
  }
  while (lexer.accept("[")) {
    const std::uint64_t extent = lexer.peek() == "]" ? 0 : lexer.integer();
    if (extent != 0 && variable.bytes > most_variable_bytes / extent) lexer.fail("too large");
    variable.bytes *= extent;
    lexer.expect("]");
  }
  if (lexer.accept("=")) parse_initializer(lexer, variable);
  return variable;
}

}  // namespace

std::optional<Type> type_named(std::string_view name) {
  if (name == "pred") return Type{Type::predicate, 1};
  if (name == "bf16") return Type{Type::bfloat, 16};
  if (name == "bf16x2") return Type{Type::bfloat, 32, true};
  if (name == "f16x2") return Type{Type::floating, 32, true};
  if (name == "f32x2") return Type{Type::floating, 64, true};
  if (name == "s16x2") return Type{Type::signed_int, 32, true};
  if (name == "u16x2") return Type{Type::unsigned_int, 32, true};
  if (name == "b128") return Type{Type::untyped, 128};
  const auto kind = name.empty() ? std::string_view::npos : std::string_view("busf").find(name[0]);
  if (kind == std::string_view::npos || name == "f8") return std::nullopt;
  constexpr std::pair<std::string_view, std::uint8_t> widths[] = {
      {"8", 8}, {"16", 16}, {"32", 32}, {"64", 64}};
  for (const auto& [digits, bits] : widths) {
    if (name.substr(1) == digits) return Type{static_cast<Type::Kind>(kind), bits};
  }
  return std::nullopt;
}

std::optional<Space> space_named(std::string_view name) {
  if (name == "reg") return Space::reg;
  if (name == "global") return Space::global;
  if (name == "const") return Space::constant;
  if (name == "local") return Space::local;
  // A cluster is always one block here, so its shared memory is the block's.
  if (name == "shared" || name == "shared::cta" || name == "shared::cluster") return Space::shared;
  if (name == "param" || name == "param::entry" || name == "param::func") return Space::param;
  return std::nullopt;
}

Variable parse_variable(Lexer& lexer) {
  return parse_declarator(lexer, parse_attributes(lexer, {}));
}

void parse_declaration(Lexer& lexer, const Variable& common, std::vector<Variable>& variables) {
  const Variable attributes = parse_attributes(lexer, common);
  do {
    variables.push_back(parse_declarator(lexer, attributes));
  } while (lexer.accept(","));
  lexer.expect(";");
}

}  // namespace warpcheck::ptx
