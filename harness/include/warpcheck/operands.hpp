// The words in which an operation states its operands. An operation is a struct of the fields that
// a subject gets, with a member that names them:
//
//   void declare(warpcheck::Operands& operands) {
//     operands.size("n", n);
//     operands.input("x", x, "n * 3");
//     operands.output("y", y, "n");
//   }
//
// docs/operations.md is the guide.
#pragma once

#include <cstdint>

#include <warpcheck/definition.hpp>
#include <warpcheck/matrices.hpp>

namespace warpcheck {

/// What more there is to say of one operand. Cases are drawn, shrunk and fuzzed within it.
class OperandDeclaration {
 public:
  using Self = const OperandDeclaration&;

  OperandDeclaration(detail::Describer* describer, detail::OperandKind kind, const char* name)
      : describer_(describer), number_(describer != nullptr ? describer->add(kind, name) : 0) {}

  /// A size, a scalar, or each element of an array, lies in this range. Both ends belong to it.
  Self between(double lo, double hi) const { return say("between", "", lo, hi); }

  /// The elements of an array are positions along that size, from 0.
  Self into(const char* size) const { return say("into", size); }
  /// No two of them are equal.
  Self distinct() const { return say("distinct"); }
  /// None is below the one before it.
  Self ascending() const { return say("ascending"); }
  /// Each element of an array is above 0.
  Self positive() const { return say("positive"); }

  /// In each row of a matrix, the entry on the diagonal outweighs the rest. Of an array, it means
  /// the same for each square block that its last two extents make.
  Self dominant() const { return say("dominant"); }
  /// It is drawn dominant, but any other is admitted whose result a bound can judge.
  Self factorable() const { return say("factorable"); }
  /// A matrix stores each block of its diagonal; or none of them.
  Self stored_diagonal() const { return say("stored_diagonal"); }
  Self no_diagonal() const { return say("no_diagonal"); }
  /// Block (j, i) is stored whenever (i, j) is.
  Self symmetric_pattern() const { return say("symmetric_pattern"); }
  /// A matrix stores no block above its diagonal; or none below.
  Self lower() const { return say("lower"); }
  Self upper() const { return say("upper"); }

  /// An output has many right answers. `judge()` decides on it, and the reference leaves it alone.
  Self judged() const { return say("judged"); }
  /// An object may keep this input: it changes with an update, as a matrix does, not at each apply.
  Self kept() const { return say("kept"); }
  /// An output is read too, unless that scalar is 0.
  Self scaled_by(const char* scalar) const { return say("scaled_by", scalar); }
  /// Even then, while that flag is not set.
  Self always_read_unless(const char* flag) const { return say("always_read_unless", flag); }
  /// An output lies at the address of that input, if the contract says `in_place`.
  Self may_overwrite(const char* input) const { return say("may_overwrite", input); }
  /// One step along the first extent of an array is that stride, which may leave padding.
  Self strided_by(const char* stride) const { return say("strided_by", stride); }
  /// Neighbouring elements of an array are that stride apart, as with an increment of BLAS.
  Self spaced_by(const char* stride) const { return say("spaced_by", stride); }
  /// A stride is in steps along that size, the second extent of its arrays, and not in elements.
  Self counts(const char* size) const { return say("counts", size); }
  /// A stride leaves no padding, if the contract makes that call.
  Self tight_if(const char* call) const { return say("tight_if", call); }
  /// An output or a scalar is real even where the other values are complex.
  Self never_complex() const { return say("never_complex"); }
  /// The last two extents of an array make blocks, which are in the order of the matrix's.
  Self in_blocks() const { return say("in_blocks"); }
  /// The first element along the second extent of an array takes no part; or the last.
  Self first_is_corner() const { return say("corner", "first"); }
  Self last_is_corner() const { return say("corner", "last"); }

  /// A scalar has this value, unless the contract makes a call that frees it.
  Self usually(double value) const { return say("usually", "", value); }
  /// That call: a stride may then leave padding, and a flag take either value.
  Self freed_by(const char* call) const { return say("freed_by", call); }
  /// A flag is set by that call, and not by the one of its name.
  Self set_by(const char* call) const { return say("set_by", call); }
  /// A flag may change at each apply of an object.
  Self per_apply() const { return say("per_apply"); }
  /// A saved case takes the subject's value of a flag, as it takes its index base.
  Self of_layout() const { return say("of_layout"); }
  /// A scalar is 1, if the contract makes that call.
  Self one_if(const char* call) const { return say("one_if", call); }
  /// A size is at least that other one. The rest is halo, if the contract says `halo`.
  Self halo_of(const char* size) const { return say("halo_of", size); }
  /// The operand is there only if that flag is set; or only if it is not.
  Self only_if(const char* flag) const { return say("only_if", flag); }
  Self unless(const char* flag) const { return say("unless", flag); }

 private:
  friend class Operands;

  Self say(const char* property, const char* text = "", double lo = 0, double hi = 0) const {
    if (describer_ != nullptr) describer_->say(number_, property, text, lo, hi);
    return *this;
  }

  detail::Describer* describer_;
  int number_;
};

/// `declare` is called once to learn the operands, and then for each call to fill the fields.
///
/// Extents are sizes and numbers joined by "*", the outermost first, as in "rows * n_var * 3".
/// Those of an output may end in "+ 1". An array of integers has the type `Index`.
class Operands {
 public:
  using Kind = detail::OperandKind;

  explicit Operands(detail::Describer& describer) : describer_(&describer) {}
  explicit Operands(const detail::Call& call) : call_(&call) {}

  /// A count, which the sweep takes from 1 to many thousands.
  template <class Index>
  OperandDeclaration size(const char* name, Index& field) {
    return integer(Kind::size, name, field);
  }

  /// A side of a small dense block, which takes each of the contract's `block_sizes`.
  template <class Index>
  OperandDeclaration block_size(const char* name, Index& field) {
    return integer(Kind::block_size, name, field);
  }

  /// A count of problems that have nothing to do with each other.
  template <class Index>
  OperandDeclaration batch(const char* name, Index& field) {
    return integer(Kind::batch, name, field);
  }

  template <class Index>
  OperandDeclaration stride(const char* name, Index& field) {
    return integer(Kind::stride, name, field);
  }

  /// Set if the contract makes the call of its name.
  OperandDeclaration flag(const char* name, bool& field) { return add(Kind::flag, name, field); }

  template <class T>
  OperandDeclaration scalar(const char* name, T& field) {
    return typed<T>(add(Kind::scalar, name, field));
  }

  template <class T>
  OperandDeclaration input(const char* name, const T*& field, const char* extents) {
    return typed<T>(add(Kind::input, name, field)).say("extents", extents);
  }

  /// Every element must be written, and none read before that.
  template <class T>
  OperandDeclaration output(const char* name, T*& field, const char* extents) {
    static_assert(!std::is_const_v<T>, "an output cannot be const");
    return typed<T>(add(Kind::output, name, field)).say("extents", extents);
  }

  /// An input and an output. What the reference leaves as it was, the subject must too.
  template <class T>
  OperandDeclaration updated(const char* name, T*& field, const char* extents) {
    static_assert(!std::is_const_v<T>, "an array that is updated cannot be const");
    return typed<T>(add(Kind::updated, name, field)).say("extents", extents);
  }

  /// Of `rows` by `columns` blocks. Their count is the size "NAME.blocks".
  template <class Index>
  OperandDeclaration matrix(const char* name, CsrPattern<Index>& field, const char* rows,
                            const char* columns) {
    bind(rows, field.block_rows);
    bind(columns, field.block_cols);
    bind_rows(name, field);
    bind(name, "row_ind", field.row_ind);
    bind(name, "width", field.width);
    bind(name, "slice_height", field.slice_height);
    bind(name, "slice_ptr", field.slice_ptr);
    bind(name, "capacity", field.capacity);
    bind("index_base", field.index_base);
    return typed<Index>(declare(Kind::matrix, name)).say("rows", rows).say("columns", columns);
  }

  /// The same, with values in blocks of `n_var` by `n_eqn`.
  template <class T, class Index>
  OperandDeclaration matrix(const char* name, BlockCsr<T, Index>& field, const char* rows,
                            const char* columns, const char* n_var = "1", const char* n_eqn = "1") {
    bind(n_var, field.n_var);
    bind(n_eqn, field.n_eqn);
    bind(name, "values", field.values);
    bind(name, "diag", field.diag);
    bind_triangle(detail::FieldName(name, "lower"), field.lower);
    bind_triangle(detail::FieldName(name, "upper"), field.upper);
    bind("column_major", field.column_major);
    CsrPattern<Index>& pattern = field;
    return typed<T>(matrix(name, pattern, rows, columns)).say("n_var", n_var).say("n_eqn", n_eqn);
  }

  /// An output that is a matrix, whose pattern the subject finds.
  template <class T, class Index>
  OperandDeclaration result(const char* name, CsrResult<T, Index>& field, const char* rows,
                            const char* columns, const char* n_var = "1", const char* n_eqn = "1") {
    field.call_ = call_;
    field.name_ = name;
    field.n_var_ = n_var;
    field.n_eqn_ = n_eqn;
    const OperandDeclaration declaration = typed<T>(typed<Index>(declare(Kind::result, name)));
    return declaration.say("rows", rows)
        .say("columns", columns)
        .say("n_var", n_var)
        .say("n_eqn", n_eqn);
  }

  /// Whether arrays that are `in_blocks` have column-major ones.
  void block_order(bool& column_major) const { bind("column_major", column_major); }

  /// For a subject that says `any_stream()`.
  void stream(cudaStream_t& field) const {
    if (call_ != nullptr) field = call_->stream();
  }

 private:
  template <class Field>
  void bind(const char* name, Field& field) const {
    if (call_ != nullptr) call_->get(name, field);
  }

  template <class Field>
  void bind(const char* operand, const char* part, Field& field) const {
    bind(detail::FieldName(operand, part), field);
  }

  template <class Rows>
  void bind_rows(const char* name, Rows& rows) const {
    bind(name, "blocks", rows.blocks);
    bind(name, "row_ptr", rows.row_ptr);
    bind(name, "col_ind", rows.col_ind);
  }

  template <class Triangle>
  void bind_triangle(const char* name, Triangle& triangle) const {
    bind_rows(name, triangle);
    bind(name, "values", triangle.values);
  }

  OperandDeclaration declare(Kind kind, const char* name) const { return {describer_, kind, name}; }

  template <class Field>
  OperandDeclaration add(Kind kind, const char* name, Field& field) const {
    bind(name, field);
    return declare(kind, name);
  }

  template <class Index>
  OperandDeclaration integer(Kind kind, const char* name, Index& field) const {
    static_assert(std::is_integral_v<Index>, "a size is an integer");
    return add(kind, name, field);
  }

  /// The description says how wide each element is, so that a wrong type is an error.
  template <class T>
  static OperandDeclaration typed(const OperandDeclaration& declaration) {
    return declaration.say(std::is_integral_v<T> ? "integer" : "real", "", sizeof(T));
  }

  detail::Describer* describer_ = nullptr;
  const detail::Call* call_ = nullptr;
};

namespace detail {

template <class Arguments>
Arguments arguments_of(const Call& call) {
  Arguments arguments{};
  Operands operands(call);
  arguments.declare(operands);
  return arguments;
}

}  // namespace detail
}  // namespace warpcheck
