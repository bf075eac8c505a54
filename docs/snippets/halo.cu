// clang-format off
#include <warpcheck/warpcheck.hpp>

template <class T, class Index>
struct Gather {
  static constexpr const char* name = "gather";
  Index points, count, n_var;
  const Index* list;
  const T* field;
  T* sent;

  void declare(warpcheck::Operands& operands) {
    operands.size("points", points);
    operands.size("count", count);
    operands.block_size("n_var", n_var);
    operands.input("list", list, "count").into("points");
    operands.input("field", field, "points * n_var");
    operands.output("sent", sent, "count * n_var");
  }

  void reference() const {
    for (Index i = 0; i < count * n_var; ++i) sent[i] = field[list[i / n_var] * n_var + i % n_var];
  }
};

__global__ void gather(Gather<double, int> a) {
  const int i = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
  if (i < a.count * a.n_var) a.sent[i] = a.field[a.list[i / a.n_var] * a.n_var + i % a.n_var];
}

const auto my_gather = warpcheck::subject<Gather, double>("my_gather")
    .run([](const auto& a) { gather<<<(a.count * a.n_var + 127) / 128, 128>>>(a); });
