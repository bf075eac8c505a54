#include <algorithm>

#include "interpreter/instructions/lanewise.hpp"
#include "interpreter/layout.hpp"

namespace warpcheck::sim {
namespace {

void unset_registers(Warp& warp, const Instruction& /*instruction*/, LaneMask lanes) {
  static constexpr PerLane<u64> wide_zeros{};
  static constexpr PerLane<u32> zeros{};
  Frame& frame = *warp.frame;
  for (const Operand operand : frame.function.unset) {
    operand.is_wide() ? write_lanes(frame.values<u64>(operand), wide_zeros.data(), lanes)
                      : write_lanes(frame.values<u32>(operand), zeros.data(), lanes);
    frame.unset(operand, lanes);
  }
}

/// The start of the last block that every thread passes once, unless it has left, before any of
/// those registers is named. Idle threads leave early.
std::uint32_t latest_start(const Function& function) {
  const std::vector<Instruction>& code = function.code;
  std::vector<unsigned> entries(code.size());
  for (const Instruction& instruction : code) {
    std::vector<std::uint32_t> targets = function.targets_of(instruction);
    targets.erase(std::unique(targets.begin(), targets.end()), targets.end());
    for (const std::uint32_t target : targets) ++entries[target];
  }
  const auto is_unset = [&](Operand named) {
    return std::ranges::count(function.unset, named.slot, &Operand::slot) > 0;
  };
  const auto leaves = [&](std::uint32_t at) {
    return code[at].flow == Flow::exit || code[at].flow == Flow::ret;
  };
  for (std::uint32_t start = 0, at = 0;;) {
    const Instruction& here = code[at];
    if (std::ranges::any_of(here.used_sources(), is_unset) ||
        std::ranges::any_of(here.used_destinations(), is_unset) || entries[0] > 0)
      return start;
    if (!here.ends_block()) {
      ++at;
      continue;
    }
    const std::uint32_t next = leaves(here.target) ? here.otherwise : here.target;
    const bool one_way = next == here.otherwise || leaves(here.otherwise);
    if (here.flow != Flow::branch || !one_way || entries[next] != 1) return start;
    start = at = next;
  }
}

}  // namespace

void mark_unset_registers(Function& function) {
  if (function.unset.empty()) return;
  const std::uint32_t start = latest_start(function);
  // A jump back to the very first instruction must not unset them again.
  const std::uint32_t first_moved = start == 0 ? 0 : start + 1;
  for (Instruction& instruction : function.code) {
    for_each_target(function, instruction,
                    [&](std::uint32_t& target) { target += target >= first_moved ? 1 : 0; });
  }
  function.code.insert(function.code.begin() + start, {.run = vectorized<unset_registers>(),
                                                       .location = function.code[start].location});
}

}  // namespace warpcheck::sim
