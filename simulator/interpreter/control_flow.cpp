#include "interpreter/control_flow.hpp"

#include <algorithm>
#include <utility>

namespace warpcheck::sim {
namespace {

using Blocks = std::vector<BasicBlock>;
using Indices = std::vector<std::uint32_t>;

constexpr std::uint32_t unknown = UINT32_MAX;

Blocks split(const Function& function) {
  const std::vector<Instruction>& code = function.code;
  Blocks blocks;
  Indices block_at(code.size());
  for (std::uint32_t first = 0, at = 0; at < code.size(); ++at) {
    block_at[at] = blocks.size();
    if (code[at].ends_block()) blocks.push_back({std::exchange(first, at + 1), at + 1});
  }
  for (BasicBlock& block : blocks) {
    for (const std::uint32_t target : function.targets_of(code[block.end - 1])) {
      if (std::ranges::count(block.successors, block_at[target]) == 0) {
        block.successors.push_back(block_at[target]);
      }
    }
    if (block.successors.empty()) block.successors = {static_cast<std::uint32_t>(blocks.size())};
  }
  return blocks;
}

/// The blocks from which the end can be reached, each before all by way of which it was found.
Indices postorder_from_end(const Blocks& blocks) {
  const std::uint32_t end = blocks.size();
  std::vector<Indices> predecessors(end + 1);
  for (std::uint32_t block = 0; block < end; ++block) {
    for (const std::uint32_t next : blocks[block].successors) predecessors[next].push_back(block);
  }
  Indices order;
  std::vector<bool> seen(end + 1);
  for (Indices path = {end}; !path.empty();) {
    Indices& open = predecessors[path.back()];
    if (open.empty()) {
      order.push_back(path.back());
      path.pop_back();
      continue;
    }
    const std::uint32_t next = open.back();
    open.pop_back();
    if (!seen[next]) path.push_back(next);
    seen[next] = true;
  }
  return order;
}

/// For each block, the nearest that every path from it to the end goes through. This is Cooper,
/// Harvey and Kennedy's iteration. A block in an endless loop gets the end itself.
Indices post_dominators(const Blocks& blocks) {
  const std::uint32_t end = blocks.size();
  const Indices order = postorder_from_end(blocks);
  Indices rank(end + 1);
  for (std::uint32_t i = 0; i < order.size(); ++i) rank[order[i]] = i;

  Indices nearest(end + 1, unknown);
  nearest[end] = end;
  const auto meet = [&](std::uint32_t a, std::uint32_t b) {
    while (a != b) {
      std::uint32_t& lower = rank[a] < rank[b] ? a : b;
      lower = nearest[lower];
    }
    return a;
  };
  for (bool changed = true; std::exchange(changed, false);) {
    for (auto block = order.rbegin() + 1; block != order.rend(); ++block) {
      std::uint32_t common = unknown;
      for (const std::uint32_t next : blocks[*block].successors) {
        if (nearest[next] != unknown) common = common == unknown ? next : meet(common, next);
      }
      changed = std::exchange(nearest[*block], common) != common || changed;
    }
  }
  std::ranges::replace(nearest, unknown, end);
  return nearest;
}

void find_dependents(Blocks& blocks) {
  const Indices nearest = post_dominators(blocks);
  for (std::uint32_t block = 0; block < blocks.size(); ++block) {
    if (blocks[block].successors.size() == 1) continue;
    for (std::uint32_t next : blocks[block].successors) {
      for (; next != nearest[block] && next != blocks.size(); next = nearest[next]) {
        blocks[block].dependents.push_back(next);
      }
    }
  }
}

/// A loop is contiguous, so it ends with its last jump back, or with the inner loop round that.
void find_loops(Blocks& blocks) {
  for (std::uint32_t block = 0; block < blocks.size(); ++block) {
    for (const std::uint32_t next : blocks[block].successors) {
      if (next <= block) blocks[next].loop_end = block + 1;
    }
  }
  for (std::uint32_t head = blocks.size(); head-- > 0;) {
    std::uint32_t& end = blocks[head].loop_end;
    for (std::uint32_t inner = head + 1; inner < end; ++inner) {
      end = std::max(end, blocks[inner].loop_end);
    }
  }
}

}  // namespace

std::vector<BasicBlock> basic_blocks(const Function& function) {
  Blocks blocks = split(function);
  find_dependents(blocks);
  find_loops(blocks);
  return blocks;
}

}  // namespace warpcheck::sim
