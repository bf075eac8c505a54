#include <warpcheck/kernels/tridiagonal.hpp>

#include <algorithm>

#include "tridiagonal/arguments.hpp"
#include "tridiagonal/tiles.cuh"

namespace warpcheck::kernels {
namespace tridiagonal_kernel {
namespace {

/// The equations that a thread holds. The shorter length wastes less on the shortest systems.
constexpr int long_chunk = 8;
constexpr int short_chunk = 4;
constexpr int tile_threads = 128;
constexpr int min_thread_tiles = 2;

template <class Method>
std::int64_t system_tiles(std::int64_t n) {
  return n <= Method::max_threads * long_chunk
             ? 1
             : ceil_div(n, std::int64_t{tile_threads} * long_chunk);
}

template <class Method>
std::size_t workspace_bytes(const TridiagonalShape& shape) {
  const std::int64_t tiles = shape.extent() == 0 ? 1 : system_tiles<Method>(shape.n);
  return tiles == 1 ? 0 : shape.batch * tiles * sizeof(TileRecord<Method>);
}

template <class Method>
void solve_shortest(const Tiles<Method>& tiles, cudaStream_t stream) {
  Grid grid = thread_per_item(tiles.shape.batch, tile_threads);
  grid.shared_bytes = grid.threads * sizeof(Cell<Method, short_chunk>);
  launch("solve_tridiagonal", solve_in_threads<Method, short_chunk>, grid, stream, tiles);
}

template <class Method>
void launch_tiles(const Tiles<Method>& tiles, std::int64_t ctas, cudaStream_t stream) {
  const int threads = whole_warps(tiles.teams * tiles.team_size.value);
  launch("solve_tridiagonal", solve_tiles<Method, long_chunk>,
         {ctas, threads, threads * sizeof(Cell<Method, long_chunk>)}, stream, tiles);
}

/// The number of teams that leaves the fewest lanes idle, in a CTA of about 128 threads.
int teams_per_cta(int team_size) {
  const auto busy_share = [=](int teams) {
    return 1.0 * teams * team_size / whole_warps(std::int64_t{teams} * team_size);
  };
  int best = std::max(128 / team_size, 1);
  for (const int threads : {96, 160, 192}) {
    const int teams = std::max(threads / team_size, 1);
    if (busy_share(teams) > busy_share(best) + 0.04) best = teams;
  }
  return best;
}

template <class Method>
void solve_short(Tiles<Method> tiles, cudaStream_t stream) {
  const std::int64_t team_size = ceil_div(tiles.shape.n, long_chunk);
  tiles.pass = Pass::whole;
  tiles.team_size = SmallDivisor::of(team_size);
  tiles.teams = std::min<std::int64_t>(teams_per_cta(team_size), tiles.shape.batch);
  launch_tiles(tiles, ceil_div(tiles.shape.batch, tiles.teams), stream);
}

template <class Method>
void solve_long(Tiles<Method> tiles, cudaStream_t stream) {
  tiles.team_size = SmallDivisor::of(tile_threads);
  tiles.teams = 1;
  tiles.pass = Pass::reduce;
  launch_tiles(tiles, tiles.shape.batch * tiles.system_tiles, stream);

  const unsigned thread_tiles =
      std::max<std::int64_t>(min_thread_tiles, ceil_div(tiles.system_tiles, Method::max_threads));
  const int threads = ceil_div(tiles.system_tiles, thread_tiles);
  launch("solve_tridiagonal", join_tiles<Method>,
         {tiles.shape.batch, threads, threads * sizeof(Cell<Method, 1>)}, stream,
         {tiles.records, tiles.system_tiles, thread_tiles});

  tiles.pass = Pass::expand;
  launch_tiles(tiles, tiles.shape.batch * tiles.system_tiles, stream);
}

template <class Method, class T>
void solve(const TridiagonalBatch<T>& a, DeviceSpan<const T> rhs, DeviceSpan<T> x,
           DeviceSpan<std::byte> workspace, cudaStream_t stream) {
  const TridiagonalShape& shape = a.shape;
  check_matrices(a);
  check_vectors(a, rhs, x);
  if (const std::size_t needed = workspace_bytes<Method>(shape); workspace.size() < needed) {
    throw InvalidArgument(sentence("workspace has ", workspace.size(), " bytes, but ", needed,
                                   " are needed; see tridiagonal_workspace_bytes"));
  }
  if (!is_aligned(workspace.data(), sizeof(T))) {
    throw InvalidArgument(sentence("workspace is not aligned to ", sizeof(T), " bytes"));
  }
  if (shape.extent() == 0) return;

  Tiles<Method> tiles{};
  tiles.shape = shape;
  tiles.lower = a.lower.data();
  tiles.diag = a.diag.data();
  tiles.upper = a.upper.data();
  tiles.rhs = rhs.data();
  tiles.x = x.data();
  tiles.system_tiles = system_tiles<Method>(shape.n);
  tiles.records = reinterpret_cast<TileRecord<Method>*>(workspace.data());
  if (tiles.system_tiles > 1) {
    solve_long(tiles, stream);
  } else if (shape.n > short_chunk) {
    solve_short(tiles, stream);
  } else {
    solve_shortest(tiles, stream);
  }
}

template <class T>
void run(const TridiagonalBatch<T>& a, DeviceSpan<const T> rhs, DeviceSpan<T> x, Pivoting pivoting,
         DeviceSpan<std::byte> workspace, cudaStream_t stream) {
  if (pivoting == Pivoting::none) {
    solve<WithoutPivoting<T>>(a, rhs, x, workspace, stream);
  } else {
    solve<WithPivoting<T>>(a, rhs, x, workspace, stream);
  }
}

}  // namespace
}  // namespace tridiagonal_kernel

std::size_t TridiagonalShape::extent() const {
  require_range("n", n, 0, max_count);
  require_range("stride", stride, n, max_count);
  require_range("batch", batch, 0, max_count / std::max<std::int64_t>(stride, 1));
  return n == 0 || batch == 0 ? 0 : (batch - 1) * stride + n;
}

template <class T>
std::size_t tridiagonal_workspace_bytes(const TridiagonalShape& shape, Pivoting pivoting) {
  using namespace tridiagonal_kernel;
  return pivoting == Pivoting::none ? workspace_bytes<WithoutPivoting<T>>(shape)
                                    : workspace_bytes<WithPivoting<T>>(shape);
}

template std::size_t tridiagonal_workspace_bytes<float>(const TridiagonalShape&, Pivoting);
template std::size_t tridiagonal_workspace_bytes<double>(const TridiagonalShape&, Pivoting);

void solve_tridiagonal(const TridiagonalBatch<float>& a, DeviceSpan<const float> rhs,
                       DeviceSpan<float> x, Pivoting pivoting, DeviceSpan<std::byte> workspace,
                       cudaStream_t stream) {
  tridiagonal_kernel::run(a, rhs, x, pivoting, workspace, stream);
}

void solve_tridiagonal(const TridiagonalBatch<double>& a, DeviceSpan<const double> rhs,
                       DeviceSpan<double> x, Pivoting pivoting, DeviceSpan<std::byte> workspace,
                       cudaStream_t stream) {
  tridiagonal_kernel::run(a, rhs, x, pivoting, workspace, stream);
}

}  // namespace warpcheck::kernels
