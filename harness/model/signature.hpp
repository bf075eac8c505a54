// The operands of an operation, as <warpcheck/operands.hpp> has declared them.
#pragma once

#include <map>
#include <string>
#include <vector>

#include <warpcheck/operands.hpp>

#include "model/arguments.hpp"

namespace warpcheck {

using detail::OperandKind;

struct Operand {
  /// The arguments of a call such as `between`.
  struct Property {
    std::string text;
    double lo = 0;
    double hi = 0;

    bool operator==(const Property&) const = default;
  };

  OperandKind kind;
  std::string name;
  /// By the name of that call.
  std::map<std::string, Property, std::less<>> properties{};

  // The rest is the signature's to fill in.
  /// The sizes along which an array lies, the outermost first, and the elements that follow them.
  std::vector<std::string> extents{};
  int64_t extra = 0;
  Part part = Part::vectors;
  /// The contract's limit on a size.
  std::string limit{};

  bool has(std::string_view property) const { return properties.contains(property); }
  /// These are empty, and 0, for one that it does not have.
  const Property& property(std::string_view which) const;
  const std::string& operator[](std::string_view which) const { return property(which).text; }

  /// The name of a part of a matrix, such as "A.values".
  std::string field(const char* part_name) const;
  /// Whether a matrix must store its diagonal, at least when it is drawn.
  bool has_diagonal() const { return has("stored_diagonal") || is_drawn_dominant(); }
  bool is_drawn_dominant() const { return has("dominant") || has("factorable"); }
  /// Whether a size is a number, or the count of a matrix's blocks; or an array part of a matrix.
  bool is_implied() const { return has("constant") || has("of_matrix"); }

  std::string imaginary() const { return name + "_imag"; }

  bool operator==(const Operand&) const = default;
};

class OperandList final : public detail::Describer {
 public:
  std::vector<Operand> operands;

  int add(OperandKind kind, const char* name) override;
  void say(int operand, const char* property, const char* text, double lo, double hi) override;
};

/// Operands by kind, each in the order of the declaration. A matrix also adds the size "blocks",
/// and the arrays "row_ind", "col_ind" and "values" along it, so that it is edited as any arrays
/// are. A number among the extents adds a size of that name.
struct Signature {
  /// Throws std::invalid_argument, with the operand and the cause, if they make no sense.
  explicit Signature(std::vector<Operand> operands, bool is_complex = false);

  /// Each real array that is read, and each real scalar, then has its imaginary parts in an operand
  /// "NAME_imag". An output has both parts, side by side.
  bool complex;
  std::vector<Operand> declared;
  std::vector<Operand> sizes, strides, flags, scalars, arrays, matrices, results;
  /// The size that `sizes(lo, hi)` limits: the first matrix's rows, or else the first count.
  std::string lead;
  std::vector<std::string> block_sizes;

  /// Null if there is none.
  const Operand* find(std::string_view name) const;
  const Operand& operator[](std::string_view name) const;

  /// The numbers in one element of what a subject is given: 2 if that is complex.
  int64_t width(const Operand& operand) const {
    return complex && operand.has("real") && !operand.has("never_complex") ? 2 : 1;
  }

  /// Those that a subject is given, each of which has its kind of memory.
  std::vector<std::string> array_names() const;
};

}  // namespace warpcheck
