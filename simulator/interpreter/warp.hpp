// The state of resident threads.
#pragma once

#include <array>
#include <vector>

#include "checkers/shadow_memory.hpp"
#include "interpreter/bulk_copies.hpp"
#include "interpreter/region.hpp"

namespace warpcheck::sim {

class Kernel;
class Launch;
struct Block;

using Dim3 = std::array<std::uint32_t, 3>;

/// Lanes of a warp that are at the same instruction of the same call.
struct Path {
  enum State : std::uint8_t { ready, yielded, at_barrier, at_collective };

  const Instruction* pc;
  Frame* frame;
  LaneMask lanes;
  State state = ready;
  /// The lanes that a collective waits for.
  LaneMask members = 0;
  /// What the previous pass of a loop polled.
  std::uint64_t last_poll = 0;
};

/// A `cp.async` that has been issued, and whose bytes arrive when its lane waits for them.
struct AsyncCopy {
  const Instruction* instruction;
  unsigned lane;
  std::uint32_t group;
  Address destination;
  std::array<std::uint8_t, 16> data;
  std::array<std::uint8_t, 16> defined;
};

struct Warp {
  Kernel& kernel() const;
  /// The line to report for an instruction of the current frame.
  std::uint32_t location(const Instruction& instruction) const {
    return frame->call == nullptr ? instruction.location : location_in_call(instruction);
  }
  std::uint32_t location_in_call(const Instruction& instruction) const;
  Threads threads(LaneMask lanes) const;
  unsigned thread(unsigned lane) const { return index * warp_size + lane; }
  /// Notes what a load that may be waiting for another thread has seen.
  void note_poll(std::uint64_t seen) { poll = ((poll ^ seen) * 0x9e3779b97f4a7c15 >> 7) | 1; }

  /// That of the running path.
  Frame* frame = nullptr;
  Launch* launch = nullptr;
  Block* block = nullptr;
  unsigned index = 0;
  LaneMask live = 0;
  /// All but the running one.
  std::vector<Path> paths;
  /// It counts as arrived at a barrier of the block.
  bool arrived = false;
  std::uint64_t poll = 0;
  unsigned long_turns = 0;

  std::uint64_t clock_reads = 0;
  std::uint64_t idle_cycles = 0;
  std::vector<AsyncCopy> async_copies;
  PerLane<std::uint32_t> async_groups{};
};

struct Barrier {
  /// Masks of warps.
  std::uint32_t arrived = 0;
  std::uint32_t waiting = 0;
  /// 0 for the whole block.
  std::uint32_t threads = 0;
  std::uint32_t votes = 0;
  std::uint32_t voters = 0;
  Shadow undefined_vote;
};

struct Block {
  struct SharedMemory {
    std::vector<std::uint8_t> data;
    std::vector<std::uint8_t> defined;
    /// For each four bytes, where the undefined value that was last stored there came from.
    std::vector<Shadow> origins;
    /// It has no `history` until the block first touches it.
    Region region;
  };

  /// Its place among the resident blocks, for the checkers.
  unsigned seat = 0;
  std::uint64_t number = 0;
  Dim3 index{};
  std::vector<Warp> warps;
  std::uint32_t live_warps = 0;
  std::array<Barrier, 16> barriers;
  BulkCopies bulk_copies;

  /// By region.
  std::vector<SharedMemory> shared;
  std::vector<std::unique_ptr<ShadowMemory>> shared_histories;
};

inline Threads Warp::threads(LaneMask lanes) const { return {block->seat, index, lanes}; }

/// Runs the warp until all of its paths wait, or it has had its share. True if a path could go on.
bool take_turn(Warp& warp);

/// Adds a path to those of its warp, as part of one that is at the same place if there is one.
void place(Warp& warp, const Path& path);

// In synchronization.cpp.
/// True if the lanes met at once. Otherwise they have been placed, and some of them wait.
bool reach_collective(Warp& warp, const Path& path);
void reach_barrier(Warp& warp, const Path& path);
/// Lets go whatever no longer has to wait, after lanes have stopped or exited.
void settle(Warp& warp);

// In calls.cpp.
void enter_call(Warp& warp, const Path& path);
void return_from_call(Warp& warp, const Path& path);
void exit_lanes(Warp& warp, const Path& path);
Call::Builtin builtin_named(std::string_view name);

}  // namespace warpcheck::sim
