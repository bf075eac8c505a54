// A halo exchange: gather the points to send, and add those received.

#include <warpcheck/operation.hpp>

namespace {

template <class T, class Index>
struct Halo {
  static constexpr const char* name = "halo";
  Index points, count, n_var;
  const Index* list;
  const T* received;
  T *sent, *field;

  void declare(warpcheck::Operands& operands) {
    operands.size("points", points);
    operands.size("count", count);
    operands.block_size("n_var", n_var);
    operands.input("list", list, "count").into("points");
    operands.input("received", received, "count * n_var");
    operands.output("sent", sent, "count * n_var");
    operands.updated("field", field, "points * n_var");
  }

  void reference() const {
    for (Index i = 0; i < count * n_var; ++i) sent[i] = field[list[i / n_var] * n_var + i % n_var];
    for (Index i = 0; i < count * n_var; ++i)
      field[list[i / n_var] * n_var + i % n_var] += received[i];
  }
};

using Arguments = Halo<double, int>;

__global__ void gather(Arguments a) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < a.count * a.n_var) a.sent[i] = a.field[a.list[i / a.n_var] * a.n_var + i % a.n_var];
}

// FAULT unless `atomic`: a point may be listed twice.
__global__ void scatter(Arguments a, bool atomic) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= a.count * a.n_var) return;
  double& entry = a.field[a.list[i / a.n_var] * a.n_var + i % a.n_var];
  if (atomic) atomicAdd(&entry, a.received[i]);
  if (!atomic) entry += a.received[i];
}

warpcheck::Subject declare(const char* name, bool atomic) {
  return warpcheck::subject<Halo, double>(name).short_sweep().run([=](const auto& a) {
    const int blocks = (a.count * a.n_var + 127) / 128;
    gather<<<blocks, 128>>>(a);
    scatter<<<blocks, 128>>>(a, atomic);
  });
}

const warpcheck::Subject subjects[] = {declare("halo", true), declare("halo_faulty", false)};

}  // namespace
