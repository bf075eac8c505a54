#include "generators/drawing.hpp"

#include <algorithm>

#include "generators/graphs.hpp"
#include "generators/recipes.hpp"
#include "generators/rows.hpp"
#include "generators/sizes.hpp"
#include "generators/values.hpp"
#include "operands/matrices.hpp"

namespace warpcheck {

bool is_graph(const Operand& matrix) {
  return matrix.has_diagonal() || matrix.has("no_diagonal") || matrix.has("symmetric_pattern") ||
         matrix.has("lower") || matrix.has("upper");
}

bool is_damping(const Operation& operation, const Operand& scalar) {
  return scalar.property("usually").lo == 1 && !operation.matrices.empty() &&
         operation.matrices[0].has("factorable");
}

Contract narrowed(Contract contract, const Operation& operation, const Operand* matrix) {
  if (operation.block_sizes.size() < 2) contract.features.insert("square_blocks");
  if (matrix == nullptr) return contract;
  if ((*matrix)["rows"] == (*matrix)["columns"]) contract.features.insert("square_matrices");
  if (matrix->has("symmetric_pattern")) contract.features.insert("symmetric_pattern");
  return contract;
}

void split_entries(Problem& problem, const Contract& contract) {
  problem.set_flag("duplicate_entries", true);
  for (const Operand& a : problem.operation().matrices) {
    const Indices offsets = problem.row_ptr(a);
    const Vector columns = problem[a.field("col_ind")];
    const bool sorted = has_sorted_columns(problem, a);
    Indices kept;
    std::vector<bool> halved(columns.size());
    for (int64_t row = 0; row + 1 < std::ssize(offsets); ++row) {
      const auto first = std::ssize(kept);
      for (int64_t k = offsets[row]; k < offsets[row + 1]; ++k) kept.push_back(k);
      for (int64_t k = offsets[row]; k < offsets[row + 1]; ++k) {
        halved[k] = (row + position(columns[k])) % 3 == 0 &&
                    std::ssize(kept) - first < contract.limit("row_lengths").hi;
        if (halved[k]) kept.push_back(k);
      }
      if (sorted) std::sort(kept.begin() + first, kept.end());
    }
    if (a.has("real")) {
      const int64_t area = problem.size(a["n_var"]) * problem.size(a["n_eqn"]);
      Vector& values = problem.edit(a.field("values"));
      for (std::size_t i = 0; i < values.size(); ++i) values[i] /= halved[i / area] ? 2 : 1;
    }
    problem.select(a.field("blocks"), kept);
  }
}

Drawing::Drawing(Problem& problem, const Contract& contract, const Recipe& recipe, Random& random)
    : problem_(problem),
      operation_(problem.operation()),
      contract_(contract),
      recipe_(recipe),
      random_(random),
      first_matrix_(operation_.matrices.empty() ? nullptr : operation_.matrices.data()),
      by_graph_(first_matrix_ != nullptr && is_graph(*first_matrix_)),
      data_(by_graph_ ? reals : recipe.get("data", reals)) {}

void Drawing::draw() {
  by_sizes::draw_sides(problem_, contract_, recipe_);
  if (first_matrix_ != nullptr) draw_pattern(*first_matrix_, recipe_);
  by_sizes::draw_counts(problem_, contract_, recipe_);
  draw_other_patterns();
  draw_scalars(false);
  if (by_graph_ && first_matrix_->has("real") &&
      (*first_matrix_)["n_var"] == (*first_matrix_)["n_eqn"])
    by_graph::draw_data(problem_, recipe_, contract_, random_);
  draw_missing_arrays();
  if (data_ == scaled) scale_apart(problem_, contract_, random_);
  for (const Operand& array : operation_.arrays) {
    if (!by_graph_ || array.name != first_matrix_->field("values"))
      constrain(problem_, array, random_);
  }
}

void Drawing::complete() {
  by_sizes::draw_counts(problem_, contract_, recipe_);
  draw_other_patterns();
  draw_scalars(false);
  const Problem given = problem_;
  draw_missing_arrays();
  for (const Operand& array : operation_.arrays) {
    if (given[array.name].empty()) constrain(problem_, array, random_);
  }
}

void Drawing::redraw(Part part) {
  std::vector<const Operand*> unsorted;
  for (const Operand& a : operation_.matrices) {
    if (part != Part::pattern) break;
    if (!has_sorted_columns(problem_, a)) unsorted.push_back(&a);
    BlockMatrix pattern = problem_.matrix(a.name);
    (is_graph(a) ? by_graph::redraw : by_rows::redraw)(pattern, narrowed(contract_, operation_, &a),
                                                       random_);
    // What lies along its blocks is drawn anew too.
    for (const Operand& array : operation_.arrays) {
      if (array.extents[0] == a.field("blocks") && problem_.has(array.name))
        problem_.set(array.name, {});
    }
    set_pattern(a, std::move(pattern));
    if (!is_graph(a) && std::erase(unsorted, &a) > 0) shuffle_columns(a);
  }
  for (const Operand& array : operation_.arrays) {
    if (array.part < part || !problem_.has(array.name) ||
        (array.has("of_matrix") && !array.has("real")))
      continue;
    const Vector old = problem_[array.name];
    problem_.set(array.name, draw_array(problem_, array, reals, recipe_, contract_, random_));
    constrain(problem_, array, random_);
    for (const int64_t corner : problem_.corners(array))
      problem_.edit(array.name)[corner] = old[corner];
    if (!array.has("of_matrix")) continue;
    const Operand& a = operation_[array["of_matrix"]];
    if (std::erase(unsorted, &a) > 0) shuffle_columns(a);
  }
  for (const Operand* const a : unsorted) shuffle_columns(*a);
  for (const Operand& flag : operation_.flags) {
    if (flag.has("per_apply") && contract_.has(flag["freed_by"]))
      problem_.set_flag(flag.name, random_.one_in(2));
  }
}

void Drawing::hand_over() {
  scale_as_asked(recipe_, problem_);
  if (by_graph_) by_graph::plant_faults(problem_, recipe_);
  draw_scalars(true);
  for (const Operand& flag : operation_.flags) {
    if (recipe_.values.contains(flag.name))
      problem_.set_flag(flag.name, recipe_.get(flag.name, 0) != 0);
  }
  for (auto& [stride, padding] : problem_.padding) padding = recipe_.get("padding of " + stride, 0);
  for (const Operand& array : operation_.arrays) {
    for (const int64_t corner : problem_.corners(array))
      problem_.edit(array.name)[corner] = Vector{0, 3, NAN}.at(recipe_.get("corners", 0));
  }
  for (const Operand& a : operation_.matrices) {
    if (recipe_.get("unsorted", 0) != 0) shuffle_columns(a);
  }
  if (problem_.flags.contains("duplicate_entries")) split_entries(problem_, contract_);
  problem_.leading = recipe_.get("leading_rows", 0);
  problem_.leading_row_length = recipe_.get("leading_row_length", 0);
}

void Drawing::draw_pattern(const Operand& a, const Recipe& recipe) {
  Contract contract = narrowed(contract_, operation_, &a);
  Recipe fitted = recipe;
  // An earlier matrix, or a number, may have settled either side.
  const Operand& rows = operation_[a["rows"]];
  const Operand& columns = operation_[a["columns"]];
  const auto is_settled = [&](const Operand& size) {
    return size.is_implied() || std::any_of(first_matrix_, &a, [&](const Operand& earlier) {
             return earlier["rows"] == size.name || earlier["columns"] == size.name;
           });
  };
  if (&a != first_matrix_ || rows.is_implied()) {
    fitted.values["rows"] = problem_.size(rows.name);
    contract.limits["sizes"] = {problem_.size(rows.name), problem_.size(rows.name)};
  }
  if (is_settled(columns)) fitted.values["columns"] = problem_.size(columns.name);
  BlockMatrix pattern = (is_graph(a) ? by_graph::draw : by_rows::draw)(contract, fitted, random_);
  if (const Range limit = contract.nonzero_limit(columns.limit);
      !is_graph(a) && columns.name != rows.name && pattern.block_cols > 0 &&
      !limit.contains(pattern.block_cols)) {
    fitted.values["columns"] = limit.clamp(pattern.block_cols);
    pattern = by_rows::draw(contract, fitted, random_);
  }
  set_pattern(a, std::move(pattern));
}

/// A graph comes with its diagonal and both triangles, which the matrix may not have.
void Drawing::set_pattern(const Operand& a, BlockMatrix pattern) {
  pattern.values.clear();
  problem_.set_matrix(a, std::move(pattern));
  if (!is_graph(a) || (a.has_diagonal() && !a.has("lower") && !a.has("upper"))) return;
  const Vector rows = problem_[a.field("row_ind")];
  const Vector columns = problem_[a.field("col_ind")];
  const int64_t rarity = a.has("no_diagonal") ? 1 : random_.pick(Indices{1, 3, Range::unlimited});
  problem_.erase(a.field("blocks"), [&](int64_t k) {
    if (rows[k] == columns[k]) return !a.has_diagonal() && random_.one_in(rarity);
    return a.has(rows[k] < columns[k] ? "lower" : "upper");
  });
}

/// Each has dimensions of its own, such as "length of B".
void Drawing::draw_other_patterns() {
  for (const Operand& a : operation_.matrices) {
    if (&a == first_matrix_ || problem_.has(a.field("col_ind"))) continue;
    const int64_t usual = is_graph(a) ? int64_t{by_graph::scattered} : by_rows::uneven;
    draw_pattern(a, {{{"length", recipe_.get("length of " + a.name, 2)},
                      {"pattern", recipe_.get("pattern of " + a.name, usual)},
                      {"halo", is_graph(a) ? 0 : recipe_.get("halo of " + a.name, 1)}}});
  }
}

void Drawing::draw_scalars(bool damping) {
  for (const Operand& scalar : operation_.scalars) {
    if (is_damping(operation_, scalar) != damping) continue;
    double& value = problem_.scalars[scalar.name];
    value = usual_value(scalar, contract_);
    if (scalar.has("usually") && !recipe_.values.contains(scalar.name)) continue;
    const int64_t choice = recipe_.get(scalar.name, other_factor);
    value = damping && choice == other_factor ? random_.real(0.6, 0.95)
                                              : draw_scalar(scalar, choice, data_, random_);
  }
}

void Drawing::draw_missing_arrays() {
  for (const Operand& array : operation_.arrays) {
    const bool read = array.kind != OperandKind::output || problem_.reads(array);
    if (read && problem_[array.name].empty())
      problem_.set(array.name, draw_array(problem_, array, data_, recipe_, contract_, random_));
  }
}

void Drawing::shuffle_columns(const Operand& a) {
  reorder_rows(problem_, a, [&](auto first, auto last) { random_.shuffle(first, last); });
}

}  // namespace warpcheck
