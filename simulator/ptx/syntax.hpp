// PTX as it is written. Every name is a view of the text, which must outlive these values.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace warpcheck::ptx {

enum class Space : std::uint8_t { generic, reg, global, constant, shared, local, param };

struct Type {
  enum Kind : std::uint8_t { untyped, unsigned_int, signed_int, floating, bfloat, predicate };

  Kind kind = untyped;
  /// Of the whole, so 32 for f16x2.
  std::uint8_t bits = 0;
  /// Two values of half the width.
  bool packed = false;

  constexpr bool is_signed() const { return kind == signed_int; }
  constexpr bool is_real() const { return kind == floating || kind == bfloat; }
  constexpr bool is_half() const { return is_real() && bits == (packed ? 32 : 16); }
  bool operator==(const Type&) const = default;
};

/// Names have no leading dot.
std::optional<Type> type_named(std::string_view name);
std::optional<Space> space_named(std::string_view name);

struct Operand {
  enum Kind : std::uint8_t { symbol, integer, f32, f64, address, list, pair };

  Kind kind = symbol;
  bool negated = false;
  /// Of a symbol, or the base of an address if it has one.
  std::string_view name;
  /// The bits of a literal, or the offset from `name`.
  std::uint64_t value = 0;
  /// Of `{a, b}`, `(a, b)` or `a|b`.
  std::vector<Operand> items;
};

/// Puts `bytes` bytes of a symbol's address, shifted right, into a variable's first value.
struct Relocation {
  std::uint64_t offset = 0;
  std::string_view symbol;
  std::uint64_t addend = 0;
  unsigned shift = 0;
  unsigned bytes = 0;
};

struct Variable {
  std::string_view name;
  Space space = Space::generic;
  Type type;
  std::uint64_t bytes = 0;
  std::uint64_t alignment = 1;
  /// `%r<8>` declares %r0 to %r7.
  std::uint64_t range = 0;
  std::uint32_t scope = 0;
  bool external = false;
  bool visible = false;
  bool managed = false;
  /// The first bytes. The rest are zero.
  std::vector<std::uint8_t> initial;
  std::vector<Relocation> relocations;
};

/// A line of source, and the index of the position at which its function was inlined.
struct Position {
  std::uint64_t file = 0;
  std::uint64_t line = 0;
  std::optional<std::uint32_t> inlined_at;
  /// If it is inlined, the label of its function's name among the unit's debug strings.
  std::string_view function;
};

struct Statement {
  std::string_view text;
  std::string_view opcode;
  std::vector<std::string_view> modifiers;
  std::vector<Operand> operands;
  std::optional<Operand> guard;
  std::uint32_t scope = 0;
  std::uint32_t ptx_line = 0;
  std::optional<std::uint32_t> position;
};

struct Label {
  std::string_view name;
  std::uint32_t scope = 0;
  /// Index of the statement that follows.
  std::uint32_t statement = 0;
  /// The labels of a `.branchtargets` table.
  std::vector<std::string_view> targets;
};

struct Body {
  std::vector<Statement> statements;
  std::vector<Variable> variables;
  std::vector<Label> labels;
  std::vector<Position> positions;
  /// The scope that encloses each scope. Scope 0 is the function's own.
  std::vector<std::uint32_t> enclosing{0};
};

struct Function {
  std::string_view name;
  bool is_kernel = false;
  bool visible = false;
  std::vector<Variable> results;
  std::vector<Variable> parameters;
  /// From `__launch_bounds__`; 0 if there is no limit.
  std::uint64_t max_threads = 0;
  /// From `__cluster_dims__`.
  std::uint64_t cluster_blocks = 1;
  /// The text between the braces, left unread until the function is needed.
  std::string_view body;
  std::uint32_t body_line = 0;
};

struct Unit {
  /// 75 for sm_75.
  int architecture = 0;
  /// As it is written, such as "sm_90a".
  std::string_view target;
  std::vector<Variable> variables;
  /// Definitions only.
  std::vector<Function> functions;
  std::map<std::string_view, std::string_view> aliases;
  std::map<std::uint64_t, std::string> files;
  /// The text of the section.
  std::string_view debug_strings;
};

/// Empty if there is no such label.
std::string debug_string(const Unit& unit, std::string_view label);

/// Both throw `Error`, with the line, on text that is not PTX.
Unit parse_unit(std::string_view text);
Body parse_body(const Function& function);

}  // namespace warpcheck::ptx
