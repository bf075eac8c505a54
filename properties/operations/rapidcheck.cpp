// A matrix or a vector is the problem of an operation that has no other input.

#include <algorithm>

#include <warpcheck/generators.hpp>

#include "model/random_recipes.hpp"
#include "operands/admission.hpp"
#include "operands/reductions.hpp"
#include "operations/operations.hpp"

namespace warpcheck::gen {
namespace {

constexpr int64_t most_work = 3'000;

/// Of each reduction the whole, its halves, their halves, and so on.
rc::Seq<Problem> simpler_than(const Problem& problem, const Contract& contract) {
  using Piece = std::tuple<const Reduction*, int64_t, int64_t>;
  std::vector<Piece> pieces;
  for (const Reduction& reduction : problem.operation().reductions) {
    const int64_t length = reduction.length(problem);
    for (int64_t piece = length; piece > 0; piece = piece == 1 ? 0 : (piece + 1) / 2) {
      for (int64_t last = length; last > 0; last -= piece)
        pieces.emplace_back(&reduction, std::max<int64_t>(last - piece, 0), last);
    }
  }
  return rc::seq::mapMaybe(rc::seq::fromContainer(std::move(pieces)), [=](const Piece& piece) {
    const auto [reduction, first, last] = piece;
    const std::optional<Problem> simpler = reduced(problem, *reduction, first, last);
    return simpler && !admit(*simpler, contract).is_outside() ? rc::Maybe<Problem>(*simpler)
                                                              : rc::Nothing;
  });
}

rc::Gen<Problem> problems_of(const OperationPtr& operation, const Contract& contract) {
  const rc::Gen<Recipe> recipes = recipes_of(operation->generator->dimensions(contract));
  return [=](const rc::Random& source, int size) {
    Recipe recipe = recipes(source, size).value();
    recipe.values["most_work"] = most_work;
    Random random(recipe.get("seed", 0));
    Problem problem = operation->generator->draw(contract, recipe, random);
    problem.fit(contract);
    // The operation must live as long as its problems.
    return rc::shrinkable::shrinkRecur(
        std::move(problem),
        [operation, contract](const Problem& each) { return simpler_than(each, contract); });
  };
}

}  // namespace

rc::Gen<HostMatrix<double, int64_t>> detail::matrix(const MatrixOptions& options, bool in_float) {
  const bool graph = options.dominant || options.symmetric_pattern;
  BlockCsr<double, int> a{};
  double* y = nullptr;
  OperandList list;
  Operands operands(list);
  const char* const columns = graph || options.square ? "rows" : "columns";
  const char* const n_eqn = graph || options.square_blocks ? "n_var" : "n_eqn";
  for (const std::string& size : std::set<std::string>{"rows", columns})
    operands.size(size.c_str(), a.block_rows);
  for (const std::string& side : std::set<std::string, std::greater<>>{"n_var", n_eqn})
    operands.block_size(side.c_str(), a.n_var);
  const OperandDeclaration declaration = operands.matrix("", a, "rows", columns, "n_var", n_eqn);
  if (options.dominant) declaration.dominant();
  if (options.symmetric_pattern) declaration.symmetric_pattern();
  operands.output("y", y, "1");

  Contract contract{.value = in_float ? Scalar::f32 : Scalar::f64, .features = {"tall_matrices"}};
  contract.limits["block_sizes"] = {options.smallest_block, options.largest_block};
  if (options.unsorted_columns) contract.features.insert("unsorted_columns");
  if (options.smallest_block < 1 || options.smallest_block > options.largest_block)
    throw std::invalid_argument("smallest_block and largest_block must ascend, from 1");
  const auto is_admitted = [contract](const Problem& problem) {
    return !admit(problem, contract).is_outside();
  };
  return rc::gen::map(
      rc::gen::suchThat(problems_of(operation_of("matrix", list.operands), contract), is_admitted),
      [](const Problem& problem) {
        const BlockMatrix m = problem.matrix();
        return HostMatrix<double, int64_t>{m.block_rows(), m.block_cols, m.n_var, m.n_eqn,
                                           m.row_ptr,      m.col_ind,    m.values};
      });
}

rc::Gen<std::vector<double>> detail::vector(int64_t size, bool in_float) {
  if (size <= 0) return rc::gen::just(Vector());
  int n = 0;
  double* x = nullptr;
  OperandList list;
  Operands operands(list);
  operands.size("n", n);
  operands.updated("x", x, "n");
  Contract contract{.value = in_float ? Scalar::f32 : Scalar::f64};
  contract.limits["sizes"] = {size, size};
  return rc::gen::map(problems_of(operation_of("vector", list.operands), contract),
                      [](const Problem& problem) { return problem["x"]; });
}

}  // namespace warpcheck::gen
