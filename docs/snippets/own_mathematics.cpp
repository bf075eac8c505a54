// clang-format off
#include <algorithm>

#include <warpcheck/warpcheck.hpp>

namespace {

template <class T, class Index>
struct Levels {
  static constexpr const char* name = "levels";
  warpcheck::CsrPattern<Index> L;
  Index* level;

  void declare(warpcheck::Operands& operands) {
    operands.size("rows", L.block_rows);
    operands.matrix("L", L, "rows", "rows").lower().no_diagonal();
    operands.output("level", level, "rows").into("rows");
  }

  const char* judge() const {
    for (Index row = 0; row < L.block_rows; ++row) {
      for (Index k = L.row_ptr[row]; k < L.row_ptr[row + 1]; ++k) {
        if (level[L.col_ind[k]] >= level[row]) return "a row comes no later than one that it needs";
      }
    }
    return nullptr;
  }
};

const auto my_levels = warpcheck::subject<Levels, float>("my_levels")
    .accepts(warpcheck::Memory::pageable)
    .short_sweep()
    .run([](const auto& a) {
      for (int row = 0; row < a.L.block_rows; ++row) a.level[row] = row;
    });

void launch_lumped(const warpcheck::SpmvArguments<double, int>& a) {
  for (int row = 0; row < a.block_rows; ++row) {
    double sum = 0;
    for (int k = a.row_ptr[row]; k < a.row_ptr[row + 1]; ++k) sum += a.values[k];
    a.y[row] = sum * a.x[row];
  }
}

const auto my_lumped = warpcheck::spmv<double, int>("my_lumped")
    .block_sizes(1, 1)
    .reference([](const auto& a) {
      for (int row = 0; row < a.block_rows; ++row) {
        a.y[row] = 0;
        for (int k = a.row_ptr[row]; k < a.row_ptr[row + 1]; ++k) a.y[row] += a.values[k] * a.x[row];
      }
    })
    .accepts(warpcheck::Memory::pageable)
    .short_sweep()
    .run([](const auto& a) { launch_lumped(a); });

}  // namespace
