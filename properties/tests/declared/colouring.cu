// A graph colouring, which has many right answers.

#include <string>

#include <warpcheck/operation.hpp>

namespace {

template <class T, class Index>
struct Colouring {
  static constexpr const char* name = "colouring";
  warpcheck::CsrPattern<Index> graph;
  Index* colours;

  void declare(warpcheck::Operands& operands) {
    operands.size("nodes", graph.block_rows);
    operands.matrix("graph", graph, "nodes", "nodes").symmetric_pattern().no_diagonal();
    operands.output("colours", colours, "nodes").into("nodes");
  }

  std::string judge() const {
    for (Index i = 0; i < graph.block_rows; ++i) {
      for (Index k = graph.row_ptr[i]; k < graph.row_ptr[i + 1]; ++k) {
        if (colours[i] == colours[graph.col_ind[k]])
          return "node " + std::to_string(i) + " has the colour of a neighbour";
      }
    }
    return "";
  }
};

// A node's colour is one more than the highest among its earlier neighbours. FAULT unless
// `highest`: it is one more than that of the last.
__global__ void colour(Colouring<float, int> a, bool highest) {
  for (int i = 0; i < a.graph.block_rows; ++i) {
    int next = 0;
    for (int k = a.graph.row_ptr[i]; k < a.graph.row_ptr[i + 1] && a.graph.col_ind[k] < i; ++k)
      next = max(highest ? next : 0, a.colours[a.graph.col_ind[k]] + 1);
    a.colours[i] = next;
  }
}

warpcheck::Subject declare(const char* name, bool highest) {
  return warpcheck::subject<Colouring, float>(name).sizes(1, 2'000).run(
      [=](const auto& a) { colour<<<1, 1>>>(a, highest); });
}

const warpcheck::Subject subjects[] = {declare("colouring", true),
                                       declare("colouring_faulty", false)};

}  // namespace
