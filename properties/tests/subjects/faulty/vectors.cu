// dot, norm2 and axpby, into which one fault at a time can be put.

#include <algorithm>
#include <cmath>

#include <warpcheck/warpcheck.hpp>

#include "../common/device_array.hpp"

namespace corpus {
namespace {

constexpr int threads = 64;
constexpr unsigned most_blocks = 1024;

enum class Fault {
  none,
  caps_grid,  ///< And does not stride.
  ignores_increment,
  lacks_last_barrier,
  sums_in_float,
  reads_few_partial_sums,  ///< One for each thread of the second launch.
  never_scales,
  scales_only_down,
  scales_by_signed_maximum,
  divides_by_zero_scale,
  inverts_subnormal_scale,
  drops_odd_element,
  loads_pairs_anywhere,
  scales_y_by_zero_beta,
  returns_if_alpha_is_zero,
};

// Each thread block combines its share of the terms by a tree in shared memory.
template <bool Maximum, class Term>
__global__ void reduce(int n, Term term, double* results, Fault fault) {
  __shared__ double partial[threads];
  const auto combine = [](double a, double b) { return Maximum ? fmax(a, b) : a + b; };
  double own = 0;
  for (int i = blockIdx.x * threads + threadIdx.x; i < n; i += gridDim.x * threads) {
    own = combine(own, term(i));
    if (fault == Fault::caps_grid) break;
  }
  partial[threadIdx.x] = fault == Fault::sums_in_float ? static_cast<float>(own) : own;
  for (int half = threads / 2; half > 0; half /= 2) {
    if (half > 1 || fault != Fault::lacks_last_barrier) __syncthreads();
    if (threadIdx.x < half)
      partial[threadIdx.x] = combine(partial[threadIdx.x], partial[threadIdx.x + half]);
  }
  if (threadIdx.x == 0) results[blockIdx.x] = partial[0];
}

struct Element {
  const double* x;
  int increment = 1;
  bool absolute = false;
  __device__ double operator()(int i) const {
    return absolute ? fabs(x[i * increment]) : x[i * increment];
  }
};

struct Product {
  Element x;
  Element y;
  double scale = 1;
  __device__ double operator()(int i) const { return (x(i) / scale) * (y(i) / scale); }
};

template <bool Maximum, class Term>
double total(int n, Term term, Fault fault) {
  const unsigned blocks = std::min(blocks_for(n, threads), most_blocks);
  const DeviceArray<double> partial(blocks + 1);
  reduce<Maximum><<<blocks, threads>>>(n, term, partial.data(), fault);
  const int count =
      fault == Fault::reads_few_partial_sums ? std::min<int>(blocks, threads) : blocks;
  reduce<Maximum>
      <<<1, threads>>>(count, Element{partial.data()}, partial.data() + blocks, Fault::none);
  return to_host(partial.data() + blocks, 1)[0];
}

void put(Fault fault, warpcheck::DotDeclaration<double, int> contract) {
  contract.run([=](const auto& a) {
    const Element y{a.y, fault == Fault::ignores_increment ? 1 : a.incy};
    const double sum = total<false>(a.n, Product{Element{a.x, a.incx}, y}, fault);
    copy(a.result, &sum, 1);
  });
}

// It scales by the largest element, which a first pass finds.
void put(Fault fault, warpcheck::Norm2Declaration<double, int> contract) {
  contract.run([=](const auto& a) {
    const Element x{a.x, a.incx, fault != Fault::scales_by_signed_maximum};
    double scale = fault == Fault::never_scales ? 1 : total<true>(a.n, x, fault);
    if (fault == Fault::scales_only_down) scale = std::max(scale, 1.0);

    const double norm = scale == 0 && fault != Fault::divides_by_zero_scale
                            ? 0
                            : scale * std::sqrt(total<false>(a.n, Product{x, x, scale}, fault));
    const double result =
        fault == Fault::inverts_subnormal_scale && scale != 0 ? norm * (1 / scale) * scale : norm;
    copy(a.result, &result, 1);
  });
}

// One thread for each pair of elements.
__global__ void combine_pairs(warpcheck::AxpbyArguments<double> a, bool wide, Fault fault) {
  const int i = 2 * (blockIdx.x * threads + threadIdx.x);
  const auto write = [&](int k, double x) {
    double& y = a.y[k * (fault == Fault::ignores_increment ? 1 : a.incy)];
    y = a.alpha * x + (a.beta == 0 && fault != Fault::scales_y_by_zero_beta ? 0 : a.beta * y);
  };
  if (i + 1 < a.n) {
    const double2 pair = wide ? __ldg(reinterpret_cast<const double2*>(a.x + i))
                              : double2{a.x[i * a.incx], a.x[(i + 1) * a.incx]};
    write(i, pair.x);
    write(i + 1, pair.y);
  } else if (i < a.n && (i == 0 || fault != Fault::drops_odd_element)) {
    write(i, a.x[i * a.incx]);
  }
}

void put(Fault fault, warpcheck::AxpbyDeclaration<double, int> contract) {
  contract.run([=](const auto& a) {
    if (fault == Fault::returns_if_alpha_is_zero && a.alpha == 0) return;
    const bool aligned = reinterpret_cast<std::size_t>(a.x) % sizeof(double2) == 0;
    const unsigned blocks = blocks_for(a.n, 2 * threads);
    combine_pairs<<<fault == Fault::caps_grid ? std::min(blocks, most_blocks) : blocks, threads>>>(
        a, a.incx == 1 && (aligned || fault == Fault::loads_pairs_anywhere), fault);
  });
}

[[maybe_unused]] const bool declared = [] {
  const auto dot = warpcheck::dot<double>;
  put(Fault::none, dot("dot_twin").any_increments());
  put(Fault::caps_grid, dot("dot_capped_grid"));
  put(Fault::ignores_increment, dot("dot_increment").any_increments());
  put(Fault::lacks_last_barrier, dot("dot_no_barrier"));
  put(Fault::sums_in_float, dot("dot_in_float"));
  put(Fault::reads_few_partial_sums, dot("dot_partial_sums"));

  const auto norm2 = warpcheck::norm2<double>;
  put(Fault::none, norm2("norm2_twin").any_increments());
  put(Fault::never_scales, norm2("norm2_plain_twin").magnitudes(1e-150, 1e150));
  put(Fault::never_scales, norm2("norm2_overflow").magnitudes(1e-150, 1e300));
  put(Fault::scales_only_down, norm2("norm2_underflow"));
  put(Fault::scales_by_signed_maximum, norm2("norm2_signed_maximum"));
  put(Fault::divides_by_zero_scale, norm2("norm2_zeros"));
  put(Fault::inverts_subnormal_scale, norm2("norm2_reciprocal"));
  put(Fault::caps_grid, norm2("norm2_capped_grid"));

  const auto axpby = warpcheck::axpby<double>;
  put(Fault::none,
      axpby("axpby_twin").any_increments().unaligned_pointers().beta_zero_overwrites());
  put(Fault::drops_odd_element, axpby("axpby_odd_element"));
  put(Fault::loads_pairs_anywhere, axpby("axpby_pairs").unaligned_pointers());
  put(Fault::scales_y_by_zero_beta, axpby("axpby_zero_beta").beta_zero_overwrites());
  put(Fault::returns_if_alpha_is_zero, axpby("axpby_zero_alpha"));
  put(Fault::ignores_increment, axpby("axpby_increment").any_increments());
  put(Fault::caps_grid, axpby("axpby_capped_grid"));
  return true;
}();

}  // namespace
}  // namespace corpus
