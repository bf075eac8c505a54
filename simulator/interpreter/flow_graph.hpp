// Where values can go: a graph whose nodes are registers, parameters, branches and memory.
#pragma once

#include <span>
#include <utility>
#include <vector>

#include "checkers/uses.hpp"

namespace warpcheck::sim {

class FlowGraph {
 public:
  using Node = std::uint32_t;

  enum class Via : std::uint8_t {
    /// The value goes into the other.
    data,
    /// It decides whether the other is computed.
    control,
    /// It is given to a function.
    argument,
    /// It is given to a function, whose result is the other if it returns that parameter.
    call,
    /// It is returned, to any of the function's callers.
    result,
    /// It is loaded from local or shared memory.
    memory,
    /// It may come back through global memory, which is too vague to call a use.
    chance,
  };

  /// The first of that many new nodes.
  Node add_nodes(std::size_t count) {
    const auto first = static_cast<Node>(own_uses_.size());
    own_uses_.resize(first + count);
    return first;
  }
  void add_use(Node node, Uses uses) { own_uses_[node] |= uses; }
  /// `parameter` is for `Via::call`.
  void connect(Node from, Node to, Via via = Via::data, Node parameter = 0) {
    edges_.push_back({from, to, via, parameter});
  }

  struct Solution {
    /// By any caller.
    std::vector<Uses> anywhere;
    /// Within the node's function and those that it calls, with `use::returned` for the rest.
    std::vector<Uses> within_call;
  };

  /// Each node has its own uses and those of all that it goes to.
  Solution uses() const;
  std::vector<bool> reached_from(std::span<const Node> sources) const;

 private:
  struct Edge {
    Node from;
    Node to;
    Via via;
    Node parameter;
  };

  template <class Passed>
  void spread(std::vector<Uses>& uses, Passed passed) const;

  std::vector<Uses> own_uses_;
  /// Mostly in the order of the code, so that few sweeps over them settle everything.
  std::vector<Edge> edges_;
};

}  // namespace warpcheck::sim
