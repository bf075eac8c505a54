// Linear scan. Lanes do not share a register's values, so liveness is that of a single thread,
// whatever way the warp diverges. For that to hold, wide and narrow registers never share a slot.
#include <algorithm>
#include <array>
#include <queue>

#include <utility>

#include "interpreter/layout.hpp"

namespace warpcheck::sim {
namespace {

struct Interval {
  std::uint32_t first = UINT32_MAX;
  std::uint32_t last = 0;
  bool live_at_entry = false;

  void include(std::uint32_t at) {
    first = std::min(first, at);
    last = std::max(last, at);
  }
};

struct BasicBlock {
  std::uint32_t first = 0;
  std::uint32_t last = 0;
  std::vector<std::uint32_t> predecessors;
};

std::span<Operand> sources_of(Instruction& instruction) {
  return {instruction.sources.data(), instruction.source_count};
}

std::span<Operand> destinations_of(Instruction& instruction) {
  return {instruction.destinations.data(), instruction.destination_count};
}

std::vector<BasicBlock> find_blocks(Function& function) {
  std::vector<BasicBlock> blocks;
  std::vector<std::uint32_t> block_at(function.code.size());
  for (std::uint32_t i = 0; i < function.code.size(); ++i) {
    if (i == 0 || function.code[i - 1].ends_block()) blocks.push_back({.first = i});
    blocks.back().last = i;
    block_at[i] = blocks.size() - 1;
  }
  for (std::uint32_t block = 0; block < blocks.size(); ++block) {
    for_each_target(function, function.code[blocks[block].last], [&](std::uint32_t target) {
      blocks[block_at[target]].predecessors.push_back(block);
    });
  }
  return blocks;
}

std::vector<Interval> find_intervals(Function& function, const Draft& draft) {
  const std::vector<BasicBlock> blocks = find_blocks(function);
  const std::size_t registers = draft.registers.size();
  std::vector<Interval> intervals(registers);
  // For each register, the blocks that write it, and those that read it before that.
  std::vector<std::vector<std::uint32_t>> writers(registers);
  std::vector<std::vector<std::uint32_t>> readers(registers);
  for (std::uint32_t block = 0; block < blocks.size(); ++block) {
    for (std::uint32_t i = blocks[block].first; i <= blocks[block].last; ++i) {
      for (const Operand source : sources_of(function.code[i])) {
        intervals[source.slot].include(i);
        const auto& written = writers[source.slot];
        if (written.empty() || written.back() != block) readers[source.slot].push_back(block);
      }
      for (const Operand destination : destinations_of(function.code[i])) {
        intervals[destination.slot].include(i);
        writers[destination.slot].push_back(block);
      }
    }
  }

  // A register is live on every path back from a read, up to a write.
  std::vector<std::size_t> visited(blocks.size(), registers);
  for (std::size_t r = 0; r < registers; ++r) {
    for (auto& live_in = readers[r]; !live_in.empty() && !draft.registers[r].constant;) {
      const std::uint32_t block = live_in.back();
      live_in.pop_back();
      if (std::exchange(visited[block], r) == r) continue;
      intervals[r].include(blocks[block].first);
      if (block == 0) intervals[r].live_at_entry = true;
      for (const std::uint32_t predecessor : blocks[block].predecessors) {
        intervals[r].include(blocks[predecessor].last);
        if (!std::ranges::binary_search(writers[r], predecessor)) live_in.push_back(predecessor);
      }
    }
  }
  return intervals;
}

}  // namespace

void assign_registers(Function& function, const Draft& draft) {
  const std::vector<Interval> intervals = find_intervals(function, draft);
  std::vector<std::pair<std::uint32_t, std::uint32_t>> by_start;
  for (std::uint32_t r = 0; r < intervals.size(); ++r) {
    if (intervals[r].first != UINT32_MAX) by_start.emplace_back(intervals[r].first, r);
  }
  std::sort(by_start.begin(), by_start.end());

  // For each width, the slots with the end of their latest tenant's interval.
  using Lease = std::pair<std::uint32_t, std::uint32_t>;
  std::array<std::priority_queue<Lease, std::vector<Lease>, std::greater<>>, 2> leases;
  std::vector<std::uint32_t> slot_of(intervals.size());
  for (const auto& [first, r] : by_start) {
    const auto& [bits, constant] = draft.registers[r];
    auto& pool = leases[bits == 64];
    if (!constant && !pool.empty() && pool.top().first < first) {
      slot_of[r] = pool.top().second;
      pool.pop();
    } else {
      slot_of[r] = function.slot_count;
      function.slot_count += bits == 64 ? 2 : 1;
    }
    if (constant) {
      function.constants.push_back({{slot_of[r], bits}, *constant});
    } else {
      pool.emplace(intervals[r].last, slot_of[r]);
    }
    if (intervals[r].live_at_entry) function.unset.push_back({slot_of[r], bits});
  }

  for (Instruction& instruction : function.code) {
    for (Operand& source : sources_of(instruction)) source.slot = slot_of[source.slot];
    for (Operand& result : destinations_of(instruction)) result.slot = slot_of[result.slot];
  }
}

}  // namespace warpcheck::sim
