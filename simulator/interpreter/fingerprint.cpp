#include "interpreter/fingerprint.hpp"

#include <algorithm>
#include <optional>
#include <set>
#include <utility>

#include "interpreter/launch.hpp"
#include "interpreter/mixed.hpp"
#include "report/findings.hpp"

namespace warpcheck::sim {
namespace {

using Slots = std::set<std::uint32_t>;

std::uint64_t with_bytes(std::uint64_t hash, const void* first, std::size_t bytes) {
  return mixed(hash) + hash_of({static_cast<const char*>(first), bytes});
}

/// Indices in the code, from a loop's head to just past its last jump back.
struct Loop {
  std::size_t first;
  std::size_t end;
};

std::optional<Loop> outermost_loop(const Function& function, std::size_t place) {
  Loop loop{function.code.size(), 0};
  for (std::size_t at = function.code.size(); at-- > 0;) {
    const bool is_between_loops = at < loop.first;
    if (is_between_loops && at < place) break;
    if (is_between_loops) loop.end = at + 1;
    for (const std::size_t target : function.targets_of(function.code[at])) {
      if (target <= at) loop.first = std::min(loop.first, target);
    }
  }
  return loop.first <= place ? std::optional(loop) : std::nullopt;
}

/// Turns the slots that steer after the instruction into those that steer before it.
void step_back(const Instruction& instruction, Slots& steering) {
  bool matters = instruction.flow != Flow::next || instruction.taint == Taint::handled;
  for (unsigned i = 0; i < instruction.destination_count; ++i) {
    const Operand result = instruction.destinations[i];
    matters = steering.erase(result.slot) != 0 || matters;
    steering.erase(result.slot + result.is_wide());
  }
  for (unsigned i = 0; matters && i < instruction.source_count; ++i) {
    const Operand source = instruction.sources[i];
    steering.insert({source.slot, source.slot + source.is_wide()});
  }
}

/// The slots whose values at `place` reach a jump, a call, memory or another lane within the loop.
Slots steering_slots(const Function& function, Loop loop, std::size_t place) {
  std::unordered_map<std::size_t, Slots> before;
  for (bool grew = true; std::exchange(grew, false);) {
    Slots steering;
    for (std::size_t at = loop.end; at-- > loop.first;) {
      const Instruction& instruction = function.code[at];
      if (instruction.ends_block()) steering.clear();
      for (const std::size_t target : function.targets_of(instruction)) {
        steering.insert(before[target].begin(), before[target].end());
      }
      step_back(instruction, steering);
      if (at != place && at != loop.first && !function.code[at - 1].ends_block()) continue;
      grew = std::exchange(before[at], steering).size() != steering.size() || grew;
    }
  }
  return before[place];
}

/// What the outermost loop round an instruction depends on. None if there is no such loop.
const std::optional<Slots>& steering_at(const Kernel& kernel, const Function& function,
                                        const Instruction* pc) {
  static auto* const known = new std::unordered_map<const Instruction*, std::optional<Slots>>;
  static std::uint64_t known_kernel = 0;
  if (std::exchange(known_kernel, kernel.id()) != kernel.id()) known->clear();
  const auto [entry, is_first] = known->try_emplace(pc);
  if (!is_first) return entry->second;
  const std::size_t place = pc - function.code.data();
  if (const auto loop = outermost_loop(function, place)) {
    entry->second = steering_slots(function, *loop, place);
  }
  return entry->second;
}

// Outside its outermost loop, a path comes to each place only once. The functions that the loop
// calls count in full.
std::uint64_t fingerprint(const Kernel& kernel, const Path& path) {
  std::vector<std::pair<const Frame*, const Instruction*>> calls;
  const Instruction* place = path.pc;
  for (const Frame* frame = path.frame; frame != nullptr; frame = frame->caller) {
    calls.emplace_back(frame, std::exchange(place, frame->call));
  }
  std::uint64_t hash = mixed(path.lanes) + path.state;
  bool is_called_by_loop = false;
  for (auto call = calls.rbegin(); call != calls.rend(); ++call) {
    const auto [frame, pc] = *call;
    hash = mixed(hash + address_of(pc));
    for (const LaneMemory* const memory : {&frame->variables, &frame->parameters}) {
      hash = with_bytes(hash, memory->data.data(), memory->data.size());
    }
    if (is_called_by_loop) {
      hash = with_bytes(hash, frame->slots.data(), frame->slots.size() * sizeof(Frame::Slot));
    } else if (const auto& steering = steering_at(kernel, frame->function, pc)) {
      for (const std::uint32_t slot : *steering) {
        hash = with_bytes(hash, &frame->slots[slot], sizeof(Frame::Slot));
      }
      is_called_by_loop = true;
    }
  }
  return mixed(hash);
}

}  // namespace

std::uint64_t fingerprint(const Warp& warp) {
  std::uint64_t sum = mixed(warp.clock_reads) + warp.long_turns;
  for (const Path& path : warp.paths) sum += fingerprint(warp.kernel(), path);
  return sum;
}

}  // namespace warpcheck::sim
