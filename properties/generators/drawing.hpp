// The problem of any operation, drawn operand by operand.
#pragma once

#include "model/operation.hpp"

namespace warpcheck {

/// Whether a matrix is drawn by graphs.hpp, and not by rows.hpp.
bool is_graph(const Operand& matrix);

/// Whether it scales the result of a solver, and so lies a little below 1.
bool is_damping(const Operation& operation, const Operand& scalar);

/// The contract, with the calls that the declaration of a matrix implies.
Contract narrowed(Contract contract, const Operation& operation, const Operand* matrix);

/// Stores a third of the blocks twice, as halves. Their places alone say which.
void split_entries(Problem& problem, const Contract& contract);

class Drawing {
 public:
  Drawing(Problem& problem, const Contract& contract, const Recipe& recipe, Random& random);

  /// All of a blank problem; or all but its first matrix, which it has.
  void draw();
  void complete();
  /// `part` and all after it, with the sizes as they are.
  void redraw(Part part);

  /// What the recipe asks last: the scaling, faults, and the layout.
  void hand_over();

 private:
  void draw_pattern(const Operand& a, const Recipe& recipe);
  void set_pattern(const Operand& a, BlockMatrix pattern);
  void draw_other_patterns();
  void draw_scalars(bool damping);
  void draw_missing_arrays();
  void shuffle_columns(const Operand& a);

  Problem& problem_;
  const Operation& operation_;
  const Contract& contract_;
  const Recipe& recipe_;
  Random& random_;
  const Operand* first_matrix_;
  bool by_graph_;
  int64_t data_;
};

}  // namespace warpcheck
