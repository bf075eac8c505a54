// Barriers of a block, and the meeting of lanes at warp-level instructions.
#include <algorithm>

#include "interpreter/definedness.hpp"
#include "interpreter/diagnosis.hpp"
#include "interpreter/launch.hpp"
#include "report/text.hpp"

namespace warpcheck::sim {
namespace {

/// Takes the paths that `matches` out of the warp, and places them at their next instruction.
template <class Matches>
void resume(Warp& warp, Matches matches) {
  if (Path& only = warp.paths.front(); warp.paths.size() == 1 && matches(only)) {
    ++only.pc;
    only.state = Path::ready;
    only.members = 0;
    return;
  }
  for (std::size_t i = 0; i < warp.paths.size();) {
    const Path path = warp.paths[i];
    if (!matches(path)) {
      ++i;
      continue;
    }
    warp.paths[i] = warp.paths.back();
    warp.paths.pop_back();
    place(warp, {path.pc + 1, path.frame, path.lanes, Path::ready, 0, path.last_poll});
  }
}

bool complete_one_collective(Warp& warp) {
  for (const Path first : warp.paths) {
    if (first.state != Path::at_collective) continue;
    const auto joins = [&](const Path& path) {
      return path.state == Path::at_collective && path.members == first.members &&
             path.pc->exchange == first.pc->exchange && path.pc->mode == first.pc->mode;
    };
    PerLane<LaneGroup> groups;
    std::size_t count = 0;
    LaneMask present = 0;
    for (const Path& path : warp.paths) {
      if (!joins(path)) continue;
      groups[count++] = {path.pc, path.frame, path.lanes};
      present |= path.lanes;
    }
    if ((first.members & warp.live & ~present) != 0) continue;
    first.pc->exchange(warp, {groups.data(), count}, present);
    resume(warp, joins);
    return true;
  }
  return false;
}

void deliver_votes(Warp& warp, const Barrier& barrier) {
  for (const Path& path : warp.paths) {
    const Instruction& instruction = *path.pc;
    if (instruction.destination_count == 0) continue;
    std::uint32_t result = barrier.votes;
    if ((instruction.mode & barrier_mode::all) != 0) result = barrier.votes == barrier.voters;
    if ((instruction.mode & barrier_mode::any) != 0) result = barrier.votes != 0;
    for (const unsigned lane : Each(path.lanes)) {
      path.frame->set(instruction.destinations[0], lane, result);
      path.frame->set_shadow(instruction.destinations[0], lane, barrier.undefined_vote);
    }
  }
}

void release_if_complete(Launch& launch, Block& block, Barrier& barrier) {
  const bool all_arrived = (block.live_warps & ~barrier.arrived) == 0;
  const bool complete =
      barrier.threads == 0 ? all_arrived
                           : std::popcount(barrier.arrived) * warp_size >= barrier.threads ||
                                 (all_arrived && barrier.threads <= block.warps.size() * warp_size);
  if (!complete) return;
  const bool whole_block = (block.live_warps & ~barrier.waiting) == 0;
  const auto number = static_cast<unsigned>(&barrier - block.barriers.data());
  launch.checkers.on(BarrierRelease{block.seat, number, barrier.waiting, whole_block});
  for (const unsigned index : Each(barrier.waiting)) {
    Warp& warp = block.warps[index];

    deliver_votes(warp, barrier);
    warp.arrived = false;
    resume(warp, [](const Path& path) { return path.state == Path::at_barrier; });
  }
  barrier = {};
}

std::uint32_t barrier_operand(const Path& path, unsigned index) {
  return path.frame->get(path.pc->sources[index], first_lane(path.lanes));
}

/// Steps out of the functions in which two paths are at one place, up to the calls that differ.
std::pair<Path, Path> where_paths_part(Path a, Path b) {
  while (a.pc == b.pc && a.frame != b.frame) {
    for (Path* const path : {&a, &b}) {
      path->pc = path->frame->call;
      path->frame = path->frame->caller;
    }
  }
  return {a, b};
}

/// False if the lanes wait at barriers that have nothing to do with each other.
bool check_same_barrier(Warp& warp) {
  const Path& first = warp.paths.front();
  for (const Path& path : warp.paths) {
    const auto [one, other] = where_paths_part(first, path);
    if (one.pc == other.pc) continue;
    if (((path.pc->mode | first.pc->mode) & barrier_mode::aligned) != 0) {
      report_split_barrier(warp, one, other);
    } else if (barrier_operand(path, 0) != barrier_operand(first, 0)) {
      return false;
    }
  }
  return true;
}

void count_votes(const Path& path, Barrier& barrier) {
  const Operand vote = path.pc->sources[2];
  for (const unsigned lane : Each(path.lanes)) {
    barrier.votes += path.frame->get(vote, lane);
    ++barrier.voters;
    if (const Shadow shadow = path.frame->shadow(vote, lane); shadow.bits != 0) {
      barrier.undefined_vote = spoiled(shadow);
    }
  }
}

/// All live lanes of the warp are at a barrier.
void arrive(Warp& warp) {
  if (warp.paths.size() > 1 && !check_same_barrier(warp)) return;
  Block& block = *warp.block;
  const Path& first = warp.paths.front();
  const unsigned number = barrier_operand(first, 0) % block.barriers.size();
  Barrier& barrier = block.barriers[number];
  barrier.threads = barrier_operand(first, 1);
  barrier.arrived |= 1U << warp.index;
  for (const Path& path : warp.paths) {
    if (path.pc->destination_count != 0) count_votes(path, barrier);
  }
  if (barrier.threads != 0)
    warp.launch->checkers.on(BarrierArrival{block.seat, number, warp.index});
  if ((first.pc->mode & barrier_mode::arrive_only) != 0) {
    resume(warp, [](const Path& path) { return path.state == Path::at_barrier; });
  } else {
    barrier.waiting |= 1U << warp.index;
    warp.arrived = true;
  }
  release_if_complete(*warp.launch, block, barrier);
}

}  // namespace

bool reach_collective(Warp& warp, const Path& path) {
  const Instruction& instruction = *path.pc;
  require_defined(warp, instruction, instruction.sources[0], path.lanes, "is a mask of lanes");
  const auto* const masks = path.frame->values<LaneMask>(instruction.sources[0]);
  LaneMask met = 0;
  for (LaneMask rest = path.lanes; rest != 0;) {
    const LaneMask members = masks[first_lane(rest)];
    LaneMask differences = 0;
    for (unsigned lane = 0; lane < warp_size; ++lane) differences |= masks[lane] ^ members;
    LaneMask group = rest;
    for (const unsigned lane : Each(differences != 0 ? rest : 0)) {
      if (masks[lane] != members) group &= ~lane_bit(lane);
    }
    rest &= ~group;
    if (const LaneMask outsiders = group & ~members; outsiders != 0) [[unlikely]] {
      report_at(warp, instruction, first_lane(outsiders), Kind::bad_sync, [&] {
        return text("lane ", first_lane(outsiders), " is not in the mask ", hex(members),
                    " that it gives to ", instruction.mnemonic());
      });
    }
    if ((members & warp.live & ~group) == 0) {
      const LaneGroup together{&instruction, path.frame, group};
      instruction.exchange(warp, {&together, 1}, group);
      met |= group;
    } else {
      place(warp, {path.pc, path.frame, group, Path::at_collective, members, path.last_poll});
    }
  }
  if (met == path.lanes) return true;
  if (met != 0) place(warp, {path.pc + 1, path.frame, met});
  settle(warp);
  return false;
}

void reach_barrier(Warp& warp, const Path& path) {
  if (warp.paths.empty()) {
    Path& only = warp.paths.emplace_back();
    only.pc = path.pc;
    only.frame = path.frame;
    only.lanes = path.lanes;
    only.state = Path::at_barrier;
    only.last_poll = path.last_poll;
    return arrive(warp);
  }
  place(warp, {path.pc, path.frame, path.lanes, Path::at_barrier, 0, path.last_poll});
  settle(warp);
}

void settle(Warp& warp) {
  Block& block = *warp.block;
  if (warp.live == 0) {
    block.live_warps &= ~(1U << warp.index);
    for (Barrier& barrier : block.barriers) {
      if (barrier.waiting != 0) release_if_complete(*warp.launch, block, barrier);
    }
    return;
  }
  while (complete_one_collective(warp)) {
  }
  const auto at_barrier = [](const Path& path) { return path.state == Path::at_barrier; };
  if (std::ranges::all_of(warp.paths, at_barrier)) arrive(warp);
}

}  // namespace warpcheck::sim
