#include <algorithm>

#include "interpreter/layout.hpp"

namespace warpcheck::sim {
namespace {

using Nodes = std::vector<std::uint32_t>;
using Graph = std::vector<Nodes>;

/// Sorts the strongly connected components topologically, and each one's members in the same way
/// with its head taken out.
class LoopSorter {
 public:
  explicit LoopSorter(const Graph& successors)
      : successors_(successors), number_(successors.size()), lowest_(successors.size()) {}

  Nodes sort() {
    Nodes order;
    // The last item is the next to be placed. A component lists its head first.
    for (Graph pending = components({0}); !pending.empty();) {
      const Nodes component = std::move(pending.back());
      pending.pop_back();
      const std::uint32_t head = component.front();
      order.push_back(head);
      for (const std::uint32_t node : component) number_[node] = node == head ? done : 0;
      for (Nodes& inner : components(successors_[head])) pending.push_back(std::move(inner));
    }
    return order;
  }

 private:
  static constexpr std::uint32_t done = UINT32_MAX;

  /// Tarjan's algorithm, over the nodes whose number is 0. Later components come first.
  Graph components(const Nodes& roots) {
    Graph found;
    Nodes open;
    std::vector<std::pair<std::uint32_t, std::size_t>> walk;
    std::uint32_t count = 0;
    const auto enter = [&](std::uint32_t node) {
      number_[node] = lowest_[node] = ++count;
      open.push_back(node);
      walk.emplace_back(node, 0);
    };
    for (const std::uint32_t root : roots) {
      if (number_[root] == 0) enter(root);
      while (!walk.empty()) {
        const auto [node, edge] = walk.back();
        if (edge < successors_[node].size()) {
          ++walk.back().second;
          const std::uint32_t next = successors_[node][edge];
          if (number_[next] == 0) enter(next);
          lowest_[node] = std::min(lowest_[node], number_[next]);
          continue;
        }
        walk.pop_back();
        if (lowest_[node] == number_[node]) {
          const auto head = std::find(open.rbegin(), open.rend(), node).base() - 1;
          for (const std::uint32_t member : found.emplace_back(head, open.end())) {
            number_[member] = done;
          }
          open.erase(head, open.end());
        } else {
          lowest_[walk.back().first] = std::min(lowest_[walk.back().first], lowest_[node]);
        }
      }
    }
    return found;
  }

  const Graph& successors_;
  Nodes number_;
  Nodes lowest_;
};

}  // namespace

void order_blocks(Function& function, const Draft& draft) {
  std::vector<Instruction>& code = function.code;
  std::vector<bool> starts_block(code.size() + 1);
  starts_block[0] = true;
  for (std::size_t i = 0; i < code.size(); ++i) {
    for_each_target(function, code[i], [&](std::uint32_t& target) {
      target = draft.marks[target];
      starts_block[target] = true;
    });
    if (code[i].ends_block()) starts_block[i + 1] = true;
  }

  std::vector<std::vector<Instruction>> blocks;
  Nodes block_at(code.size());
  for (std::size_t i = 0; i < code.size(); ++i) {
    if (starts_block[i]) blocks.emplace_back();
    block_at[i] = blocks.size() - 1;
    blocks.back().push_back(code[i]);
    if (starts_block[i + 1] && !code[i].ends_block()) {
      const std::uint32_t next = i + 1;
      blocks.back().push_back({.flow = Flow::branch,
                               .target = next,
                               .otherwise = next,
                               .location = code[i].location,
                               .in_library = code[i].in_library});
    }
  }

  Graph successors(blocks.size());
  for (std::size_t block = 0; block < blocks.size(); ++block) {
    for_each_target(function, blocks[block].back(), [&](std::uint32_t& target) {
      target = block_at[target];
      successors[block].push_back(target);
    });
    // What is visited first is placed last, so this keeps the compiler's order where it will do.
    std::sort(successors[block].rbegin(), successors[block].rend());
  }

  code.clear();
  Nodes first_of(blocks.size());
  for (const std::uint32_t block : LoopSorter(successors).sort()) {
    first_of[block] = code.size();
    code.insert(code.end(), blocks[block].begin(), blocks[block].end());
  }
  for (Instruction& instruction : code) {
    for_each_target(function, instruction,
                    [&](std::uint32_t& target) { target = first_of[target]; });
  }
}

}  // namespace warpcheck::sim
