#include "interpreter/single_assignment.hpp"

#include <map>
#include <numeric>

namespace warpcheck::sim {

SingleAssignment::SingleAssignment(const Function& function, std::span<const BasicBlock> blocks,
                                   std::size_t registers)
    : code(function.code), originals(registers) {
  std::iota(originals.begin(), originals.end(), 0);
  std::vector<unsigned> writes(registers);
  for (const Instruction& instruction : code) {
    for (const Operand result : instruction.used_destinations()) ++writes[result.slot];
  }
  std::vector<std::vector<std::uint32_t>> predecessors(blocks.size() + 1);
  for (std::uint32_t block = 0; block < blocks.size(); ++block) {
    for (const std::uint32_t next : blocks[block].successors) predecessors[next].push_back(block);
  }

  // What each block has last written to a register, or else has found in it.
  std::vector<std::map<std::uint32_t, std::uint32_t>> latest(blocks.size());
  std::vector<std::pair<std::uint32_t, std::uint32_t>> found;
  const auto write = [&](std::uint32_t block, std::uint32_t original) {
    originals.push_back(original);
    return latest[block][original] = originals.size() - 1;
  };
  const auto read = [&](std::uint32_t block, std::uint32_t original) {
    if (!latest[block].contains(original)) found.emplace_back(block, write(block, original));
    return latest[block][original];
  };
  for (std::uint32_t block = 0; block < blocks.size(); ++block) {
    for (std::uint32_t at = blocks[block].first; at < blocks[block].end; ++at) {
      for (Operand& source : std::span(code[at].sources).first(code[at].source_count)) {
        if (writes[source.slot] > 1) source.slot = read(block, source.slot);
      }
      for (Operand& result : std::span(code[at].destinations).first(code[at].destination_count)) {
        if (writes[result.slot] > 1) result.slot = write(block, result.slot);
      }
    }
  }
  while (!found.empty()) {
    const auto [block, value] = found.back();
    found.pop_back();
    for (const std::uint32_t before : predecessors[block]) {
      merges.emplace_back(read(before, originals[value]), value);
    }
  }
}

}  // namespace warpcheck::sim
