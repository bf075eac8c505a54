#include "operands/reductions.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "operands/matrices.hpp"

namespace warpcheck {
namespace {

using Reductions = std::vector<Reduction>;

/// The same positions go from each of the sizes.
Reduction cut(const std::vector<std::string>& sizes) {
  return {[=](const Problem& problem) {
            int64_t least = Range::unlimited;
            for (const std::string& size : sizes) least = std::min(least, problem.size(size));
            return least;
          },
          [=](Problem& problem, int64_t first, int64_t last) {
            for (const std::string& size : sizes)
              problem.erase(size, [&](int64_t i) { return first <= i && i < last; });
            return true;
          }};
}

Reduction step(const std::function<bool(Problem&)>& change) {
  return {[](const Problem&) { return 1; },
          [=](Problem& problem, int64_t, int64_t) { return change(problem); }};
}

/// A block goes with its mirror image if the pattern is symmetric, and stays if it must be stored.
Reduction cut_blocks(const Operand& a) {
  const auto apply = [a](Problem& problem, int64_t first, int64_t last) {
    const Vector& rows = problem[a.field("row_ind")];
    const Vector& columns = problem[a.field("col_ind")];
    std::set<std::pair<double, double>> mirrors;
    for (int64_t k = first; k < last && a.has("symmetric_pattern"); ++k)
      mirrors.emplace(columns[k], rows[k]);
    return problem.erase(a.field("blocks"), [&](int64_t k) {
      return ((first <= k && k < last) || mirrors.contains({rows[k], columns[k]})) &&
             !(a.has_diagonal() && rows[k] == columns[k]);
    });
  };
  return {cut({a.field("blocks")}).length, apply};
}

/// In one step, since the budget of a large case allows few.
bool clear_unused(Problem& problem, const Operand& a) {
  std::vector<bool> used(problem.size(a["columns"]));
  for (const double column : problem[a.field("col_ind")]) used[position(column)] = true;
  bool changed = false;
  for (const Operand& array : problem.operation().arrays) {
    const auto along = std::ranges::find(array.extents, a["columns"]);
    if (along == array.extents.end() || !array.has("real") || !problem.has(array.name)) continue;
    const int64_t width = problem.step(array, static_cast<int>(along - array.extents.begin()));
    Vector& elements = problem.edit(array.name);
    for (std::size_t i = 0; i < elements.size(); ++i) {
      if (!used[i / width % used.size()]) changed = std::exchange(elements[i], 0) != 0 || changed;
    }
  }
  return changed;
}

void add_cuts(const Signature& signature, Reductions& reductions) {
  std::set<std::string> done;
  const auto add = [&](const std::string& size) {
    const Operand& operand = signature[size];
    if (operand.kind != OperandKind::block_size && !operand.is_implied() &&
        done.insert(size).second)
      reductions.push_back(cut({size}));
  };
  for (const Operand& a : signature.matrices) {
    if (signature[a["columns"]].has("halo_of")) done.insert(a["rows"]);
    add(a["rows"]);
    if (a["rows"] != a["columns"]) {
      reductions.push_back(step([a](Problem& problem) { return clear_unused(problem, a); }));
      reductions.push_back(cut({a["rows"], a["columns"]}));
    }
    add(a["columns"]);
    reductions.push_back(cut_blocks(a));
  }
  for (const Operand& size : signature.sizes) add(size.name);
}

void add_plainer_options(const Signature& signature, Reductions& reductions) {
  const auto add = [&](const auto& change) { reductions.push_back(step(change)); };
  for (const Operand& flag : signature.flags) {
    add([flag](Problem& problem) {
      if (!problem.flags.contains(flag.name)) return false;
      if (flag.name == "duplicate_entries") sum_duplicates(problem);
      problem.flags.erase(flag.name);
      return true;
    });
  }
  for (const Operand& a : signature.matrices) {
    add([a](Problem& problem) {
      if (has_sorted_columns(problem, a)) return false;
      const Vector columns = problem[a.field("col_ind")];
      reorder_rows(problem, a, [&](auto first, auto last) {
        std::ranges::stable_sort(first, last, {}, [&](int64_t block) { return columns[block]; });
      });
      return true;
    });
  }
  for (const Operand& scalar : signature.scalars) {
    for (const double plain : {usual_value(scalar, {}), scalar.has("real") ? 0.5 : 1}) {
      add([=](Problem& problem) {
        double& value = problem.scalars.at(scalar.name);
        const bool stays = value == plain || (plain == 0.5 && value == std::trunc(value));
        if (!stays) value = plain;
        return !stays;
      });
    }
  }
  for (const Operand& stride : signature.strides) {
    for (const int64_t most : {0, 1}) {
      add([=](Problem& problem) {
        int64_t& padding = problem.padding.at(stride.name);
        return std::exchange(padding, std::min(padding, most)) > most;
      });
    }
  }
  add([](Problem& problem) {
    bool changed = false;
    for (const Operand& array : problem.operation().arrays) {
      for (const int64_t corner : problem.corners(array))
        changed = std::exchange(problem.edit(array.name)[corner], 0) != 0 || changed;
    }
    return changed;
  });
}

enum class Simpler { zero, one, power_of_two };

/// A pivot is never made zero. It becomes 4 or, failing that, a power of two above that and above
/// its old size, to stay dominant.
double simpler(double old, bool pivot, Simpler way) {
  if (old == 0) return old;
  if (!pivot) return way == Simpler::zero ? 0 : 1;
  if (way == Simpler::zero || old == 4 || !std::isnormal(old)) return old;
  return way == Simpler::one ? 4 : std::max(8.0, std::exp2(std::ceil(std::log2(std::abs(old)))));
}

Reduction for_elements(const Operand& array, decltype(Reduction::apply) apply) {
  return {[name = array.name](const Problem& problem) { return std::ssize(problem[name]); },
          std::move(apply)};
}

Reduction simplify(const Operand& array, Simpler way) {
  return for_elements(array, [=](Problem& problem, int64_t first, int64_t last) {
    Vector& elements = problem.edit(array.name);
    bool changed = false;
    for (int64_t i = first; i < last; ++i) {
      const double simple = simpler(elements[i], is_pivot(problem, array, i), way);
      changed = std::exchange(elements[i], simple) != simple || changed;
    }
    return changed;
  });
}

/// Each element comes to point at its own position, and so can be cut along with it.
Reduction straighten(const Operand& array) {
  return for_elements(array, [=](Problem& problem, int64_t first, int64_t last) {
    Vector& elements = problem.edit(array.name);
    std::map<double, int64_t> holders;
    for (int64_t i = 0; i < std::ssize(elements); ++i) holders[elements[i]] = i;
    bool changed = false;
    for (int64_t i = first; i < std::min(last, problem.size(array["into"])); ++i) {
      const auto own = static_cast<double>(i);
      if (elements[i] == own) continue;
      const auto holder = holders.extract(own);
      holders.erase(elements[i]);
      if (holder) elements[holders[elements[i]] = holder.mapped()] = elements[i];
      elements[i] = own;
      changed = true;
    }
    return changed;
  });
}

}  // namespace

std::optional<Problem> reduced(Problem problem, const Reduction& reduction, int64_t first,
                               int64_t last) {
  if (last > reduction.length(problem) || !reduction.apply(problem, first, last))
    return std::nullopt;
  problem.settle();
  return problem;
}

Reductions structural_reductions(const Signature& signature) {
  Reductions reductions;
  add_cuts(signature, reductions);
  add_plainer_options(signature, reductions);
  return reductions;
}

Reductions all_reductions(const Signature& signature) {
  Reductions reductions = structural_reductions(signature);
  for (const Operand& array : signature.arrays) {
    if (array.has("distinct")) {
      reductions.push_back(straighten(array));
    } else if (array.has("real") || !array.has("of_matrix")) {
      reductions.push_back(simplify(array, Simpler::zero));
    }
  }
  for (const Operand& array : signature.arrays) {
    if (!array.has("real")) continue;
    reductions.push_back(simplify(array, Simpler::one));
    if (array.is_drawn_dominant() ||
        (array.has("of_matrix") && signature[array["of_matrix"]].is_drawn_dominant()))
      reductions.push_back(simplify(array, Simpler::power_of_two));
  }
  return reductions;
}

}  // namespace warpcheck
