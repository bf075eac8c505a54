#include "generators/operand_generator.hpp"

#include <algorithm>

#include "generators/drawing.hpp"
#include "generators/graphs.hpp"
#include "generators/maps.hpp"
#include "generators/recipes.hpp"
#include "generators/rows.hpp"
#include "generators/sizes.hpp"
#include "generators/values.hpp"
#include "operands/matrices.hpp"

namespace warpcheck {
namespace {

/// A user's reference is slower than a built-in one.
constexpr int64_t most_own_work = 2'500'000;

class OperandGenerator final : public Generator {
 public:
  OperandGenerator(const Operation& operation, Additions additions)
      : operation_(operation),
        additions_(std::move(additions)),
        matrix_(operation.matrices.empty() ? nullptr : operation.matrices.data()) {}

 private:
  std::vector<Dimension> dimensions(const Contract& wide) const override {
    const Contract contract = narrowed(wide, operation_, matrix_);
    std::vector<Dimension> all;
    if (matrix_ != nullptr) {
      const bool unsorted =
          contract.has("unsorted_columns") || contract.has("may_refuse_unsorted_columns");
      all = {
          layout_option("one_based", contract.choices("one_based", "any_index_base")),
          layout_option("column_major", contract.choices("column_major_blocks", "any_block_order")),
          layout_option("unsorted", unsorted ? Indices{0, 1} : Indices{0})};
    }
    for (const std::string& side : operation_.block_sizes) {
      if (side == operation_.block_sizes[0] || !contract.has("square_blocks"))
        all.push_back(
            block_size_dimension(by_sizes::dimension_of(operation_, operation_[side]), contract));
    }
    std::ranges::copy(matrix_ == nullptr   ? std::vector{data_dimension()}
                      : is_graph(*matrix_) ? by_graph::dimensions(contract)
                                           : by_rows::dimensions(contract),
                      std::back_inserter(all));
    add_other_sizes(all);
    add_options(contract, all);
    if (additions_.dimensions) additions_.dimensions(contract, all);
    return all;
  }

  void add_other_sizes(std::vector<Dimension>& all) const {
    for (const Operand* const count : by_sizes::free_counts(operation_))
      all.push_back({by_sizes::dimension_of(operation_, *count), {1, 2, 5, 35}, Range{1, 300}});
    for (const Operand& a : operation_.matrices) {
      if (&a == matrix_) continue;
      all.push_back({"length of " + a.name, {1, 2, 7}, Range{0, 20}});
      using namespace by_rows;
      if (!is_graph(a))
        all.push_back({"pattern of " + a.name, {uneven, uniform, mostly_empty, banded}});
    }
    const auto holds_positions = [](const Operand& array) {
      return array.has("into") && !array.has("of_matrix");
    };
    if (std::ranges::any_of(operation_.arrays, holds_positions))
      all.push_back({"indices", {scattered_positions, rising, falling, crowded, inner}});
  }

  void add_options(const Contract& contract, std::vector<Dimension>& all) const {
    for (const Operand& flag : operation_.flags) {
      const bool varies =
          flag["always"].empty() ? contract.has(flag["freed_by"]) : !flag["freed_by"].empty();
      if (varies && std::ranges::count(all, flag.name, &Dimension::name) == 0)
        all.push_back(layout_option(flag.name, contract.choices(flag["always"], flag["freed_by"])));
    }
    for (const Operand& stride : operation_.strides) {
      if (may_pad(stride, contract))
        all.push_back(layout_option("padding of " + stride.name, {0, 4, 37, 1}));
    }
    if (contract.has("ignores_corners")) all.push_back(option("corners", {0, 1, 2}));
    for (const Operand& scalar : operation_.scalars) {
      if (!is_free(scalar, contract)) continue;
      const int64_t usual = scalar.has("usually") && scalar.property("usually").lo == 0 ? 0 : 1;
      all.push_back(option(scalar.name, is_damping(operation_, scalar)
                                            ? Indices{1, other_factor}
                                            : Indices{usual, 1 - usual, -1, other_factor}));
    }
  }

  std::vector<Recipe> sweep(const Contract& wide) const override {
    const Contract contract = narrowed(wide, operation_, matrix_);
    std::vector<Recipe> recipes = matrix_ == nullptr   ? by_sizes::sweep(operation_, contract)
                                  : is_graph(*matrix_) ? by_graph::sweep(contract)
                                                       : by_rows::sweep(contract);
    by_sizes::add_counts(operation_, contract, recipes);
    std::erase_if(recipes, [&](const Recipe& recipe) {
      return additions_.most_work != Range::unlimited &&
             work(contract, recipe) > additions_.most_work &&
             recipe.get("n_var", 1) * recipe.get("n_eqn", 1) >
                 contract.block_sizes()[0] * contract.block_sizes()[0];
    });
    if (additions_.cases) additions_.cases(contract, recipes);
    if (contract.own_mathematics) {
      const auto is_too_large = [&](const Recipe& recipe) {
        return recipe.use == Recipe::Use::giant &&
               (recipe.get("n_var", 1) > contract.block_sizes()[0] ||
                work(contract, recipe) > most_own_work);
      };
      std::erase_if(recipes, is_too_large);
    }
    return recipes;
  }

  /// A solver gets blocks near 8 x 8, which keep the rows few.
  std::vector<Recipe> huge_sweep(const Contract& contract) const override {
    if (operation_.filler.field.empty()) return {};
    const bool solver = is_graph(*matrix_);
    const int64_t side = solver ? std::ranges::min(contract.block_sizes(), {},
                                                   [](int64_t each) { return std::abs(each - 8); })
                                : usual_block_size(contract);
    const int64_t length = solver ? 0 : contract.nonzero_limit("row_lengths").clamp(64);
    const int64_t rows = (int64_t{1} << 31) / (side * side * std::max<int64_t>(length, 1)) + 1;
    return {{{{"n_var", side}, {"leading_rows", rows}, {"leading_row_length", length}}}};
  }

  int64_t work(const Contract& wide, const Recipe& recipe) const override {
    const Contract contract = narrowed(wide, operation_, matrix_);
    const int64_t of_matrix =
        matrix_ == nullptr
            ? 0
            : (is_graph(*matrix_) ? by_graph::work : by_rows::work)(contract, recipe);
    if (by_sizes::free_counts(operation_).empty()) return of_matrix;
    Problem sized(operation_);
    by_sizes::draw_sides(sized, contract, recipe);
    if (matrix_ != nullptr)
      sized.sizes[(*matrix_)["rows"]] = sized.sizes[(*matrix_)["columns"]] = recipe.get("rows", 5);
    by_sizes::draw_counts(sized, contract, recipe);
    return of_matrix + sized.work();
  }

  Problem draw(const Contract& contract, const Recipe& recipe, Random& random) const override {
    Problem problem(operation_);
    Drawing drawing(problem, contract, recipe, random);
    drawing.draw();
    if (additions_.finish) additions_.finish(problem, Part::pattern, recipe, contract, random);
    drawing.hand_over();
    return problem;
  }

  Problem redraw(Problem problem, const Contract& contract, Part part,
                 Random& random) const override {
    const bool repeats = part != Part::vectors && problem.flags.contains("duplicate_entries");
    if (repeats) sum_duplicates(problem);
    Drawing(problem, contract, {}, random).redraw(part);
    if (additions_.finish) additions_.finish(problem, part, {}, contract, random);
    if (repeats) split_entries(problem, contract);
    return problem;
  }

  Problem nudge(Problem problem, Random& random) const override {
    const auto kept = std::ranges::find_if(operation_.arrays, [&](const Operand& array) {
      return array.part == Part::matrix && array.has("real") && !array.has("corner") &&
             problem.has(array.name);
    });
    if (kept != operation_.arrays.end()) warpcheck::nudge(problem.edit(kept->name), random);
    return problem;
  }

  std::string describe_map(const Contract& contract,
                           const std::vector<Sample>& samples) const override {
    if (matrix_ == nullptr && operation_.block_sizes.empty())
      return describe_size_map(samples, "rows", operation_.lead);
    if (operation_.block_sizes.empty()) return "";
    if (matrix_ == nullptr || is_graph(*matrix_)) return describe_block_map(samples, "");
    std::vector<Sample> as_asked = samples;
    std::erase_if(as_asked, [&](const Sample& sample) {
      const int64_t length = sample.recipe.get("map_length", -1);
      return length >= 0 && !contract.limit("row_lengths").contains(length);
    });
    return describe_block_map(as_asked, "in a larger matrix");
  }

  /// It is each matrix that it fits, and its right-hand side is the first vector that that fits.
  std::optional<Problem> from_matrix(const Contract& contract, const UserMatrix& user,
                                     Random& random, std::string& why_not) const override {
    Problem problem(operation_);
    by_sizes::draw_sides(problem, contract, {});
    std::map<std::string, int64_t> settled;
    for (const Operand& a : operation_.matrices) {
      if (!fits(a, user.matrix, settled)) break;
      problem.set_matrix(a, user.matrix);
    }
    if (matrix_ == nullptr || !problem.has(matrix_->field("col_ind"))) {
      why_not =
          operation_.name + (matrix_ == nullptr   ? " takes no matrix"
                             : is_graph(*matrix_) ? " needs a square matrix of square blocks"
                                                  : " needs a matrix, or blocks, of another shape");
      return std::nullopt;
    }
    for (const auto& [size, value] : settled) problem.sizes[size] = value;
    const auto vector = std::ranges::find_if(operation_.arrays, [&](const Operand& array) {
      return user.rhs && array.kind == OperandKind::input && array.part == Part::vectors &&
             array.has("real") && problem.length(array) == std::ssize(*user.rhs);
    });
    if (vector != operation_.arrays.end()) problem.set(vector->name, *user.rhs);
    Drawing(problem, contract, {{{"most_work", Range::unlimited}}}, random).complete();
    return problem;
  }

  /// If so, adds the sizes that it settles.
  bool fits(const Operand& a, const BlockMatrix& given,
            std::map<std::string, int64_t>& settled) const {
    std::map<std::string, int64_t> sizes = settled;
    for (const auto& [side, value] : {std::pair{"rows", given.block_rows()},
                                      {"columns", given.block_cols},
                                      {"n_var", given.n_var},
                                      {"n_eqn", given.n_eqn}}) {
      if (!a.has(side)) continue;
      if (operation_[a[side]].has("constant") && a[side] != std::to_string(value)) return false;
      if (sizes.try_emplace(a[side], value).first->second != value) return false;
    }
    settled = std::move(sizes);
    return true;
  }

  const Operation& operation_;
  Additions additions_;
  const Operand* matrix_;
};

}  // namespace

std::unique_ptr<Generator> operand_generator(const Operation& operation, Additions additions) {
  return std::make_unique<OperandGenerator>(operation, std::move(additions));
}

}  // namespace warpcheck
