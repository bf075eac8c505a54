// What the interpreter tells the checkers as it runs a kernel. They know nothing else of it.
#pragma once

#include "checkers/lanes.hpp"
#include "checkers/uses.hpp"
#include "memory/allocation.hpp"

namespace warpcheck::sim {

class ShadowMemory;
class Footprint;

/// The threads for which an access is atomic, or a fence holds. A plain access has none; one that
/// has a scope is *strong*.
enum class Scope : std::uint8_t { none, block, device };

struct Ordering {
  Scope scope = Scope::none;
  bool acquires = false;
  bool releases = false;
  /// Goes past the caches of the multiprocessor.
  bool coherent = false;
  /// Goes through the read-only cache.
  bool read_only = false;

  bool is_strong() const { return scope != Scope::none; }
};

enum class Action : std::uint8_t {
  load,
  store,
  // The rest read and write in one step.
  /// Adds to an integer, or subtracts from it.
  count,
  exchange,
  compare_and_swap,
  other_update,
};

constexpr bool is_update(Action action) { return action > Action::store; }

/// Lanes of one warp. Each resident block has a seat, which passes to another when it ends.
struct Threads {
  unsigned seat;
  unsigned warp;
  LaneMask lanes;

  /// The number of a lane's thread within its block.
  unsigned thread(unsigned lane) const { return warp * warp_size + lane; }
};

using Offsets = PerLane<std::uint64_t>;

/// One instruction's accesses to one allocation or shared array, all in bounds.
struct Access {
  Threads by;
  /// The source line, as the interpreter numbers them.
  std::uint32_t location;
  Action action;
  Ordering order;
  /// Of the value that is read.
  Uses uses;
  /// Whether it is made at all depends on what an atomic operation returned.
  bool is_guarded;
  /// It is an update that adds or sets nothing, so it may be there only to read.
  bool adds_zero;

  Address base;
  bool is_shared;
  ShadowMemory* shadow;
  /// Null for shared memory.
  Footprint* footprint;
  const Offsets* offsets;
  unsigned bytes;
  unsigned element_bytes;
  /// The lanes that wrote what was there already.
  LaneMask unchanged;
  /// The lanes that were given an older value than the latest.
  LaneMask stale;

  bool writes() const { return action != Action::load; }
  bool has(Uses any) const { return (uses & any) != 0; }
  Address address(unsigned lane) const { return base + (*offsets)[lane]; }
};

/// The commonest accesses, in short: a load or a store that has no order, and gets none by its use.
struct PlainAccess {
  Threads by;
  std::uint32_t location;
  ShadowMemory* shadow;
  Footprint* footprint;
  /// That of the first lane.
  std::uint64_t first_offset;
  /// Null if all lanes take neighbouring elements, in order.
  const Offsets* offsets;
  unsigned bytes;
  unsigned element_bytes;
};

struct BlockStart {
  unsigned seat;
  std::uint32_t block;
  unsigned warps;
};

struct BlockExit {
  unsigned seat;
};

/// A warp has come to a barrier that counts its threads, and may not wait there.
struct BarrierArrival {
  unsigned seat;
  unsigned barrier;
  unsigned warp;
};

struct BarrierRelease {
  unsigned seat;
  unsigned barrier;
  /// The mask of the warps that have waited.
  std::uint32_t warps;
  /// Those are all that are left of the block.
  bool whole_block;
};

/// Lanes have met at a warp-level instruction.
struct WarpExchange {
  Threads threads;
  /// Those are all that are left of the warp.
  bool whole_warp;
  /// It is `__syncwarp`, and not a shuffle or a vote.
  bool is_barrier;
};

struct Fence {
  Threads by;
  Ordering order;
};

struct LaunchExit {};

}  // namespace warpcheck::sim
