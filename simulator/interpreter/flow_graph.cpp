#include "interpreter/flow_graph.hpp"

namespace warpcheck::sim {
namespace {

constexpr Uses through_control = use::returned | use::matters | use::tested | use::polled;
constexpr Uses but_returned = ~use::returned;

}  // namespace

template <class Passed>
void FlowGraph::spread(std::vector<Uses>& uses, Passed passed) const {
  for (bool grew = true; std::exchange(grew, false);) {
    for (auto edge = edges_.rbegin(); edge != edges_.rend(); ++edge) {
      const Uses more = uses[edge->from] | passed(*edge, uses[edge->to]);
      grew = std::exchange(uses[edge->from], more) != more || grew;
    }
  }
}

FlowGraph::Solution FlowGraph::uses() const {
  Solution solution{own_uses_, own_uses_};
  const auto within_call = [&](const Edge& edge, Uses of_target) -> Uses {
    switch (edge.via) {
      case Via::data:
        return of_target;
      case Via::control:
        return of_target & through_control;
      case Via::argument:
        return of_target & but_returned;
      case Via::call:
        return (solution.within_call[edge.parameter] & use::returned) != 0 ? of_target : 0;
      case Via::memory:
        // Any function may load it, so the one that stored it cannot follow it to a caller.
        return solution.anywhere[edge.to] & but_returned;
      default:
        return 0;
    }
  };
  spread(solution.anywhere, [&](const Edge& edge, Uses of_target) -> Uses {
    return edge.via == Via::result ? of_target : within_call(edge, of_target);
  });
  spread(solution.within_call, within_call);
  return solution;
}

std::vector<bool> FlowGraph::reached_from(std::span<const Node> sources) const {
  std::vector<bool> reached(own_uses_.size());
  for (const Node source : sources) reached[source] = true;
  for (bool grew = !sources.empty(); std::exchange(grew, false);) {
    for (const Edge& edge : edges_) {
      if (edge.via == Via::call || !reached[edge.from] || reached[edge.to]) continue;
      reached[edge.to] = grew = true;
    }
  }
  return reached;
}

}  // namespace warpcheck::sim
