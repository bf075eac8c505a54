// dot, norm2 and axpby, beside cuBLAS with its results on the device. Its axpby is geam in place.

#ifdef WARPCHECK_HAVE_CUBLAS
#include <cublas_v2.h>
#endif

#include <cmath>
#include <limits>
#include <numeric>
#include <stdexcept>

#include <warpcheck/kernels/vectors.hpp>

#include "device_data.hpp"
#include "session.hpp"

namespace warpcheck::bench {
namespace {

constexpr int length = 1 << 26;

template <class T>
struct Peer {
  std::function<void()> dot;
  std::function<void()> norm2;
  std::function<void()> axpby;
};

template <class T>
class Workload {
 public:
  explicit Workload(Session& session) : session_(session) {}

  void run() {
    const Peer<T> peer = session_.with_cusparse() ? cublas() : Peer<T>();
    measure_sum("dot", old_y_, [&] { kernels::dot(x_, old_y_, result_, workspace_); }, peer.dot);
    measure_sum("norm2", x_, [&] { kernels::norm2(x_, result_, workspace_); }, peer.norm2);
    measure("axpby",
            {[&] { kernels::copy(old_y_.span(), y_.span()); },
             [&] { kernels::axpby(alpha_, x_, beta_, y_); },
             [&] { return axpby_error(alpha_, x_.data(), beta_, old_y_.data(), y_); }, true},
            peer.axpby, 3);
  }

 private:
  void measure(const char* operation, Contender contender, const std::function<void()>& peer,
               double arrays) {
    const Label label{operation, precision_name<T>};
    if (!session_.wants(label)) return;
    const double ours = session_.time(label, "ours", contender);
    contender.call = peer;
    session_.report(label, ours, peer ? session_.time(label, "cuBLAS", contender) : not_run,
                    arrays * x_.size_bytes());
  }

  /// The tolerance is for errors that add up as a random walk does.
  void measure_sum(const char* operation, const kernels::DeviceVector<T>& other,
                   const std::function<void()>& ours, const std::function<void()>& peer) {
    if (!session_.wants({operation, precision_name<T>})) return;
    const bool is_norm = &other == &x_;
    const std::vector<T> x = x_.to_host();
    const long double sum = std::inner_product(x.begin(), x.end(), other.to_host().begin(), 0.0L);
    const long double expected = is_norm ? std::sqrt(sum) : sum;
    const double tolerance = 100 * std::numeric_limits<T>::epsilon() * std::sqrt(length);
    const auto error = [&] {
      return static_cast<double>(std::abs(result_.to_host()[0] - expected) / tolerance);
    };
    measure(operation, {[&] { fill_with_nan(result_); }, ours, error}, peer, is_norm ? 1 : 2);
  }

#ifdef WARPCHECK_HAVE_CUBLAS
  static cublasHandle_t handle(cublasPointerMode_t scalars) {
    static cublasHandle_t shared = nullptr;
    if (shared == nullptr && cublasCreate(&shared) != CUBLAS_STATUS_SUCCESS)
      throw std::runtime_error("cublasCreate failed");
    cublasSetPointerMode(shared, scalars);
    return shared;
  }

  Peer<T> cublas(auto dot, auto nrm2, auto geam) {
    return {[=, this] {
              dot(handle(CUBLAS_POINTER_MODE_DEVICE), length, x_.data(), 1, old_y_.data(), 1,
                  result_.data());
            },
            [=, this] {
              nrm2(handle(CUBLAS_POINTER_MODE_DEVICE), length, x_.data(), 1, result_.data());
            },
            [=, this] {
              constexpr int side = 1 << 13;
              geam(handle(CUBLAS_POINTER_MODE_HOST), CUBLAS_OP_N, CUBLAS_OP_N, side, length / side,
                   &alpha_, x_.data(), side, &beta_, y_.data(), side, y_.data(), side);
            }};
  }

  Peer<T> cublas() {
    if constexpr (std::is_same_v<T, float>) {
      return cublas(cublasSdot, cublasSnrm2, cublasSgeam);
    } else {
      return cublas(cublasDdot, cublasDnrm2, cublasDgeam);
    }
  }
#else
  static Peer<T> cublas() { return {}; }
#endif

  Session& session_;
  T alpha_ = 0.75;
  T beta_ = -0.5;
  kernels::DeviceVector<T> x_ = random_vector<T>(length, 1);
  kernels::DeviceVector<T> old_y_ = random_vector<T>(length, 2);
  kernels::DeviceVector<T> y_{length};
  kernels::DeviceVector<T> result_{1};
  kernels::DeviceBuffer workspace_{kernels::reduction_workspace_bytes};
};

}  // namespace

void run_vectors(Session& session) {
  Workload<double>(session).run();
  Workload<float>(session).run();
}

}  // namespace warpcheck::bench
