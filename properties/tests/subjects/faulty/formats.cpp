// Host code on each format of a matrix. A fault lies in how it takes its arguments.

#include <algorithm>
#include <string>
#include <vector>

#include <warpcheck/warpcheck.hpp>

#include "../common/host_matrix.hpp"

namespace corpus {
namespace {

using warpcheck::Format;
using Matrix = warpcheck::BlockCsr<double, int>;
using Fault = void (*)(Matrix&);

void none(Matrix&) {}

template <class Contract>
Contract in_format(const Format* format, Contract contract) {
  if (format != nullptr) contract = contract.stored_as(*format);
  return contract.accepts(warpcheck::Memory::pageable).block_sizes(1, 2).sizes(1, 300);
}

auto product(const std::string& name) { return warpcheck::spmv<double>(name); }
auto solver(const std::string& name) { return warpcheck::ilu0<double>(name); }
auto mirror(const std::string& name) { return warpcheck::transpose<double>(name); }

void put(const Format* format, warpcheck::SpmvDeclaration<double, int> contract,
         Fault fault = none) {
  in_format(format, contract).run([=](auto a) {
    std::fill_n(a.y, a.block_rows * a.n_var, 0);
    fault(a);
    for_each_block(a, format, [&](int row, int column, const double* block) {
      for (int e = 0; e < a.n_var * a.n_eqn; ++e)
        a.y[row * a.n_var + e / a.n_eqn] += block[e] * a.x[column * a.n_eqn + e % a.n_eqn];
    });
  });
}

void put(const Format* format, warpcheck::Ilu0Declaration<double, int> contract) {
  in_format(format, contract).run([=](const auto& a) {
    std::copy_n(a.rhs, a.block_rows * a.n_var, a.x);
    solve_incompletely(scalars_of<double>(a, format), a.x);
  });
}

void put(const Format* format, decltype(mirror("")) contract) {
  in_format(format, contract).block_sizes(1, 1).run([=](const auto& a) {
    const auto rows = transpose_of(scalars_of<double>(a, format), a.block_cols, false);
    int blocks = 0;
    for (const auto& row : rows) blocks += static_cast<int>(row.size());
    auto c = a.result(blocks);
    c.row_ptr[0] = a.index_base;
    for (const auto& row : rows) {
      for (const auto& [column, value] : row) {
        *c.col_ind++ = static_cast<int>(column) + a.index_base;
        *c.values++ = value;
      }
      c.row_ptr[1] = c.row_ptr[0] + static_cast<int>(row.size());
      ++c.row_ptr;
    }
  });
}

constexpr Format slices = warpcheck::sliced_ell(4);

[[maybe_unused]] const bool declared = [] {
  using warpcheck::coo, warpcheck::ell, warpcheck::ldu;
  for (const auto& [name, format] : std::map<std::string, const Format*>{
           {"csr", nullptr}, {"coo", &coo}, {"ell", &ell}, {"sliced", &slices}}) {
    const auto widest = [](auto contract) {
      return contract.any_index_base().unsorted_columns().duplicate_entries().spare_capacity();
    };
    put(format, widest(product(name + "_spmv_twin").tall_matrices()));
    put(format, widest(solver(name + "_ilu0_twin").halo().any_block_order()));
    put(format, widest(mirror(name + "_transpose_twin")));
  }
  put(&ldu, product("ldu_spmv_twin").square_blocks().any_index_base());
  put(&ldu, solver("ldu_ilu0_twin").halo().any_block_order());
  put(&ldu, mirror("ldu_transpose_twin").square_blocks());
  put(&ell, product("ell_zeros_twin").pads_with_zeros().one_based());

  put(&coo, product("coo_spare_slots").spare_capacity(), [](Matrix& a) { a.blocks = a.capacity; });
  put(&ell, product("ell_mean_width"), [](Matrix& a) { a.width = a.blocks / a.block_rows; });
  put(&slices, product("sliced_whole_slices"), [](Matrix& a) {
    if (a.block_rows > a.slice_height) a.block_rows -= a.block_rows % a.slice_height;
  });
  put(&ldu, product("ldu_one_triangle").square_blocks().square_matrices(), [](Matrix& a) {
    if (a.lower.blocks == a.upper.blocks) a.upper.values = a.lower.values;
  });

  in_format(nullptr, warpcheck::jacobi<double>("csr_first_duplicate").duplicate_entries())
      .block_sizes(1, 1)
      .run([](const auto& a) {
        for (int row = 0; row < a.block_rows; ++row) {
          const int* const first = std::find(a.col_ind + a.row_ptr[row], a.col_ind + a.blocks, row);
          a.x[row] = a.rhs[row] / a.values[first - a.col_ind];
        }
      });
  return true;
}();

}  // namespace
}  // namespace corpus
