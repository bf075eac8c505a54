// Threads take packets of 16 bytes where the arrays are aligned for that, and else single elements.
// The first threads take those that fill no packet.

#include <warpcheck/kernels/vectors.hpp>

#include "device/launch.cuh"
#include "device/packet.cuh"

namespace warpcheck::kernels {
namespace vector_kernel {
namespace {

constexpr int threads = 256;
constexpr int most_ctas = 1'024;
/// The packets that a thread loads before it uses any.
constexpr int depth = 4;

template <class T>
constexpr int widest = 16 / sizeof(T);

/// A reduction has `parts` sums, to which `add` adds one element of each of its `inputs`.
template <class T>
struct Dot {
  using Value = T;
  static constexpr int parts = 1;
  static constexpr int inputs = 2;

  __device__ static void add(T x, T y, T (&sums)[parts]) { sums[0] += x * y; }
  __device__ static T result(const T (&sums)[parts]) { return sums[0]; }
};

/// Blue's method: small, ordinary and large elements are summed apart, each in a scale of its own.
template <class T>
struct Norm {
  using Value = T;
  static constexpr int parts = 3;
  static constexpr int inputs = 1;
  static constexpr T threshold = sizeof(T) == 4 ? 0x1p40 : 0x1p400;
  static constexpr T scale = sizeof(T) == 4 ? 0x1p86 : 0x1p600;

  __device__ static void add(T x, T /*y*/, T (&sums)[parts]) {
    const bool small = fabs(x) < 1 / threshold;
    const bool large = fabs(x) > threshold;
    const T scaled = x * (small ? scale : large ? 1 / scale : 1);
    const T square = scaled * scaled;
    sums[0] += small ? square : 0;
    sums[1] += small || large ? 0 : square;
    sums[2] += large ? square : 0;
  }

  __device__ static T result(const T (&sums)[parts]) {
    constexpr T down = 1 / scale;
    if (sums[2] > 0) return sqrt(sums[2] + sums[1] * down * down) * scale;
    if (sums[1] == 0) return sqrt(sums[0]) * down;
    return sqrt(sums[1] + sums[0] * down * down);
  }
};

template <class T>
struct Reduction {
  std::uint64_t n;
  const T* x;
  const T* y;
  T* result;
  /// Of each of the `ctas`, if there are several.
  T* partial_sums;
  unsigned ctas;
};

/// Leaves the CTA's totals in its first thread.
template <class T, int Parts>
__device__ void sum_over_cta(T (&sums)[Parts]) {
  __shared__ T of_warps[Parts][threads / warp_size];
#pragma unroll
  for (int part = 0; part < Parts; ++part) {
    for (int distance = warp_size / 2; distance > 0; distance /= 2)
      sums[part] += __shfl_down_sync(all_lanes, sums[part], distance);
    if (threadIdx.x % warp_size == 0) of_warps[part][threadIdx.x / warp_size] = sums[part];
  }
  __syncthreads();
#pragma unroll 1
  for (unsigned warp = 1; threadIdx.x == 0 && warp < blockDim.x / warp_size; ++warp) {
    for (int part = 0; part < Parts; ++part) sums[part] += of_warps[part][warp];
  }
}

template <class Method, int Width, class T = typename Method::Value>
__global__ void __launch_bounds__(threads) reduce(Reduction<T> a) {
  using Piece = Packet<T, Width>;
  const std::uint64_t packets = a.n / Width;
  const std::uint64_t step = std::uint64_t{gridDim.x} * blockDim.x;
  const std::uint64_t thread = std::uint64_t{blockIdx.x} * blockDim.x + threadIdx.x;
  T sums[Method::parts] = {};
#pragma unroll 1
  for (std::uint64_t first = thread; first < packets; first += depth * step) {
    Piece x[depth] = {};
    Piece y[depth] = {};
#pragma unroll
    for (int i = 0; i < depth; ++i) {
      const std::uint64_t packet = first + i * step;
      if (packet < packets) x[i] = Piece::load_streaming(a.x + packet * Width);
      if (packet < packets && Method::inputs == 2)
        y[i] = Piece::load_streaming(a.y + packet * Width);
    }
#pragma unroll
    for (int i = 0; i < depth * Width; ++i)
      Method::add(x[i / Width][i % Width], y[i / Width][i % Width], sums);
  }
  if (const std::uint64_t i = packets * Width + thread; Width > 1 && i < a.n)
    Method::add(a.x[i], a.y[i], sums);

  sum_over_cta(sums);
  if (threadIdx.x != 0) return;
  if (a.ctas == 1) *a.result = Method::result(sums);
  for (int part = 0; a.ctas > 1 && part < Method::parts; ++part)
    a.partial_sums[part * a.ctas + blockIdx.x] = sums[part];
}

template <class Method, class T = typename Method::Value>
__global__ void __launch_bounds__(threads) finish(Reduction<T> a) {
  T sums[Method::parts] = {};
#pragma unroll 1
  for (unsigned cta = threadIdx.x; cta < a.ctas; cta += blockDim.x) {
    for (int part = 0; part < Method::parts; ++part)
      sums[part] += a.partial_sums[part * a.ctas + cta];
  }
  sum_over_cta(sums);
  if (threadIdx.x == 0) *a.result = Method::result(sums);
}

template <class Method, class T = typename Method::Value>
void run(const char* name, DeviceSpan<const T> x, DeviceSpan<const T> y, DeviceSpan<T> result,
         DeviceSpan<std::byte> workspace, cudaStream_t stream) {
  static_assert(sizeof(T) * Method::parts * most_ctas <= reduction_workspace_bytes);
  require_size("y", y.size(), x.size());
  require_size("result", result.size(), 1);
  require_room("workspace", workspace.size(), reduction_workspace_bytes);
  if (!is_aligned(workspace.data(), sizeof(double)))
    throw InvalidArgument("workspace is not aligned as a double is");
  if (overlap(result, x) || overlap(result, y)) throw InvalidArgument("result overlaps an input");

  const bool wide = is_aligned(x.data(), 16) && is_aligned(y.data(), 16);
  Grid grid = thread_per_item(x.size() / (std::size_t{2} * depth * widest<T>)+1, threads);
  grid.ctas = std::min<std::int64_t>(grid.ctas, most_ctas);
  const Reduction<T> arguments{x.size(),
                               x.data(),
                               y.data(),
                               result.data(),
                               reinterpret_cast<T*>(workspace.data()),
                               static_cast<unsigned>(grid.ctas)};
  launch(name, wide ? reduce<Method, widest<T>> : reduce<Method, 1>, grid, stream, arguments);
  if (grid.ctas > 1)
    launch(name, finish<Method>, {1, thread_per_item(ceil_div(grid.ctas, 2), threads).threads},
           stream, arguments);
}

template <class T>
struct Axpby {
  std::uint64_t n;
  T alpha;
  const T* x;
  T beta;
  T* y;

  template <int Width>
  __device__ void update(std::uint64_t first) const {
    using Piece = Packet<T, Width>;
    const Piece from = Piece::load(x + first);
    Piece to = beta == 0 ? Piece{} : Piece::load(y + first);
    for (int i = 0; i < Width; ++i) to[i] = alpha * from[i] + beta * to[i];
    to.store(y + first);
  }
};

template <class T, int Width>
__global__ void __launch_bounds__(threads) combine(Axpby<T> a) {
  const std::uint64_t thread = std::uint64_t{blockIdx.x} * blockDim.x + threadIdx.x;
  const std::uint64_t packets = a.n / Width;
  if (thread < packets) a.template update<Width>(thread * Width);
  if (Width > 1 && packets * Width + thread < a.n) a.template update<1>(packets * Width + thread);
}

template <class T>
void run_axpby(T alpha, DeviceSpan<const T> x, T beta, DeviceSpan<T> y, cudaStream_t stream) {
  require_size("y", y.size(), x.size());
  if (overlap(x, y) && x.data() != y.data())
    throw InvalidArgument("y overlaps x in part; it must be x itself, or apart from it");
  if (y.empty()) return;
  const bool wide = is_aligned(x.data(), 16) && is_aligned(y.data(), 16);
  launch("axpby", wide ? combine<T, widest<T>> : combine<T, 1>,
         thread_per_item(ceil_div(y.size(), wide ? widest<T> : 1), threads), stream,
         {y.size(), alpha, x.data(), beta, y.data()});
}

}  // namespace
}  // namespace vector_kernel

using namespace vector_kernel;

void dot(DeviceSpan<const float> x, DeviceSpan<const float> y, DeviceSpan<float> result,
         DeviceSpan<std::byte> workspace, cudaStream_t stream) {
  run<Dot<float>>("dot", x, y, result, workspace, stream);
}

void dot(DeviceSpan<const double> x, DeviceSpan<const double> y, DeviceSpan<double> result,
         DeviceSpan<std::byte> workspace, cudaStream_t stream) {
  run<Dot<double>>("dot", x, y, result, workspace, stream);
}

void norm2(DeviceSpan<const float> x, DeviceSpan<float> result, DeviceSpan<std::byte> workspace,
           cudaStream_t stream) {
  run<Norm<float>>("norm2", x, x, result, workspace, stream);
}

void norm2(DeviceSpan<const double> x, DeviceSpan<double> result, DeviceSpan<std::byte> workspace,
           cudaStream_t stream) {
  run<Norm<double>>("norm2", x, x, result, workspace, stream);
}

void axpby(float alpha, DeviceSpan<const float> x, float beta, DeviceSpan<float> y,
           cudaStream_t stream) {
  run_axpby(alpha, x, beta, y, stream);
}

void axpby(double alpha, DeviceSpan<const double> x, double beta, DeviceSpan<double> y,
           cudaStream_t stream) {
  run_axpby(alpha, x, beta, y, stream);
}

}  // namespace warpcheck::kernels
