// The block Thomas algorithm. A team of n_var lanes takes a system, and lane r has row r of each
// block. On the way down it leaves V(i) = S(i)^-1 U(i) in the workspace and w(i) in x:
//
//   S(i) = D(i) - L(i) V(i-1),  w(i) = S(i)^-1 (rhs(i) - L(i) w(i-1)),  x(i) = w(i) - V(i) x(i+1)

#include <warpcheck/kernels/block_tridiagonal.hpp>

#include "preconditioner/block_team.cuh"

namespace warpcheck::kernels {
namespace block_tridiagonal_kernel {
namespace {

constexpr int threads = 128;

template <class T>
struct Systems {
  std::uint64_t n;
  std::uint64_t batch;
  std::uint64_t stride;
  SmallDivisor n_var;
  unsigned per_warp;
  Strides strides;
  const T* lower;
  const T* diag;
  const T* upper;
  const T* rhs;
  T* x;
  /// By equation, then by column, system and row, so that a warp's accesses are contiguous.
  T* workspace;
};

template <class T, int N>
__global__ void __launch_bounds__(threads) solve(Systems<T> a) {
  using Row = BlockRow<T, N>;
  const BlockTeam<T, N> team(a.n_var);
  const std::uint64_t warp = (std::uint64_t{blockIdx.x} * blockDim.x + threadIdx.x) / warp_size;
  const unsigned member = a.n_var.quotient(threadIdx.x % warp_size);
  const std::uint64_t system = warp * a.per_warp + member;
  if (warp * a.per_warp >= a.batch) return;
  // Idle lanes take part in shuffles.
  const bool active = member < a.per_warp && system < a.batch;
  const auto element = [&](std::uint64_t i) {
    return (system * a.stride + i) * team.n() + team.r();
  };
  const auto row_of = [&](const T* blocks, std::uint64_t i, bool exists) {
    const int within = team.r() * a.strides.row;
    return team.gather(blocks + (element(i) - team.r()) * team.n() + within, a.strides.column,
                       active && exists);
  };
  const auto kept = [&](std::uint64_t i, int c) -> T& {
    return a.workspace[((i * team.n() + c) * a.batch + system) * team.n() + team.r()];
  };

  Row v = row_of(a.upper, 0, false);
  T w = 0;
#pragma unroll 1
  for (std::uint64_t i = 0; i < a.n; ++i) {
    const Row lower = row_of(a.lower, i, i > 0);
    Row pivot = row_of(a.diag, i, true);
    const Row upper = row_of(a.upper, i, i + 1 < a.n);
    const T rhs = active ? a.rhs[element(i)] : T{0};
    for (int c = 0; c < team.n(); ++c) pivot[c] -= team.dot(lower, v[c]);
    team.invert(pivot);
    w = team.dot(pivot, rhs - team.dot(lower, w));
    if (active) a.x[element(i)] = w;
    if (i + 1 == a.n) break;
    v = team.product(pivot, upper);
    for (int c = 0; active && c < team.n(); ++c) kept(i, c) = v[c];
  }
#pragma unroll 1
  for (std::uint64_t i = a.n - 1; i-- > 0;) {
    for (int c = 0; active && c < team.n(); ++c) v[c] = kept(i, c);
    w = (active ? a.x[element(i)] : T{0}) - team.dot(v, w);
    if (active) a.x[element(i)] = w;
  }
}

template <class T>
void run(const BlockTridiagonalBatch<T>& a, DeviceSpan<const T> rhs, DeviceSpan<T> x,
         DeviceSpan<T> workspace, cudaStream_t stream) {
  const TridiagonalShape& systems = a.shape.systems;
  const std::int64_t n_var = a.shape.n_var;
  require_room("rhs", rhs.size(), a.shape.vector_extent());
  require_room("x", x.size(), a.shape.vector_extent());
  require_room("workspace", workspace.size(), a.shape.workspace_size());
  const auto check_diagonal = [&](const char* name, DeviceSpan<const T> blocks) {
    require_room(name, blocks.size(), a.shape.matrix_extent());
    if (overlap(blocks, x) || overlap(blocks, workspace))
      throw InvalidArgument(sentence("x or workspace overlaps ", name));
  };
  check_diagonal("lower", a.lower);
  check_diagonal("diag", a.diag);
  check_diagonal("upper", a.upper);
  if (overlap(rhs, x) && rhs.data() != x.data())
    throw InvalidArgument("x overlaps rhs in part; it must be rhs itself, or apart from it");
  if (overlap(workspace, x) || overlap(workspace, rhs))
    throw InvalidArgument("workspace overlaps x or rhs");
  if (a.shape.vector_extent() == 0) return;

  const auto per_warp = static_cast<unsigned>(warp_size / n_var);
  const Systems<T> arguments{static_cast<std::uint64_t>(systems.n),
                             static_cast<std::uint64_t>(systems.batch),
                             static_cast<std::uint64_t>(systems.stride),
                             SmallDivisor::of(n_var),
                             per_warp,
                             Strides::of(BlockShape{0, 0, 0, n_var, n_var, a.shape.layout}),
                             a.lower.data(),
                             a.diag.data(),
                             a.upper.data(),
                             rhs.data(),
                             x.data(),
                             workspace.data()};
  const Grid grid = thread_per_item(ceil_div(systems.batch, per_warp) * warp_size, threads);
  with_block_size(n_var, [&](auto size) {
    launch("solve_block_tridiagonal", solve<T, decltype(size)::value>, grid, stream, arguments);
  });
}

}  // namespace
}  // namespace block_tridiagonal_kernel

std::size_t BlockTridiagonalShape::vector_extent() const {
  require_range("n_var", n_var, 1, max_block_size);
  return systems.extent() * n_var;
}

void solve_block_tridiagonal(const BlockTridiagonalBatch<float>& a, DeviceSpan<const float> rhs,
                             DeviceSpan<float> x, DeviceSpan<float> workspace,
                             cudaStream_t stream) {
  block_tridiagonal_kernel::run(a, rhs, x, workspace, stream);
}

void solve_block_tridiagonal(const BlockTridiagonalBatch<double>& a, DeviceSpan<const double> rhs,
                             DeviceSpan<double> x, DeviceSpan<double> workspace,
                             cudaStream_t stream) {
  block_tridiagonal_kernel::run(a, rhs, x, workspace, stream);
}

}  // namespace warpcheck::kernels
