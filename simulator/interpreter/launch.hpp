#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <unordered_map>
#include <vector>

#include "checkers/stream_races.hpp"
#include "interpreter/kernel.hpp"
#include "interpreter/warp.hpp"
#include "report/findings.hpp"

namespace warpcheck::sim {

/// The limits of the simulated card, which are those of an H100.
namespace card {
inline constexpr unsigned multiprocessors = 132;
inline constexpr unsigned threads_per_multiprocessor = 2048;
inline constexpr unsigned blocks_per_multiprocessor = 32;
inline constexpr unsigned shared_bytes_per_multiprocessor = 233472;
inline constexpr unsigned reserved_shared_bytes = 1024;

unsigned resident_blocks_per_multiprocessor(std::uint64_t threads, std::uint64_t shared_bytes);
}  // namespace card

/// Why the hardware would have stopped a kernel.
enum class Fault : std::uint8_t { none, illegal_address, misaligned, assertion, trap, timeout };

struct LaunchShape {
  Dim3 grid{1, 1, 1};
  Dim3 block{1, 1, 1};
  std::uint64_t dynamic_shared_bytes = 0;
  bool cooperative = false;

  std::uint64_t blocks() const { return std::uint64_t{grid[0]} * grid[1] * grid[2]; }
  std::uint64_t threads() const { return std::uint64_t{block[0]} * block[1] * block[2]; }
};

/// A range of memory as a launch sees it.
struct Region {
  Address base = 0;
  /// The offsets that are in bounds.
  std::uint64_t begin = 0;
  std::uint64_t end = 0;
  std::uint8_t* data = nullptr;
  /// Null if all is defined.
  std::uint8_t* defined = nullptr;
  Space space = Space::global;
  /// Set for local memory, of which each lane has its own copy.
  LaneMemory* local = nullptr;
  ShadowMemory* history = nullptr;
  Footprint* footprint = nullptr;
};

/// One run of a kernel.
///
/// Blocks start in order, and one runs to its end before the next starts, unless it waits: then
/// more become resident, up to as many as the card holds, and their warps take turns.
class Launch {
 public:
  /// Thrown by an instruction to end the launch.
  struct Abort {
    Fault fault;
  };

  Launch(Kernel& launched, const LaunchShape& launch_shape, std::vector<std::uint8_t> arguments,
         std::uint64_t device_heap_limit);
  Launch(const Launch&) = delete;
  Launch& operator=(const Launch&) = delete;
  ~Launch();

  /// True when it has ended. With `may_pause`, false when all its threads poll for something that
  /// only the host or another kernel can change; without, that is a hang.
  bool run(bool may_pause);
  std::vector<Footprint> take_footprints();

  /// Any thread may ask.
  static bool any_is_running();

  /// The allocation that holds the address. Null if there is none, or it is freed.
  Region* global_region(Address address);
  /// The allocation that this launch has used and that lies nearest, within a few pages.
  const Allocation* used_allocation_near(Address address) const;
  void refresh_regions();

  Kernel& kernel;
  const LaunchShape shape;
  std::vector<std::uint8_t> parameters;
  const std::uint64_t heap_limit;
  /// For each warp of a block, the x, y and z of its lanes.
  std::vector<std::array<PerLane<std::uint32_t>, 3>> thread_indices;
  /// What cooperative groups use for a barrier of the grid.
  std::shared_ptr<Allocation> grid_workspace;

  std::uint64_t executed = 0;
  /// Counts the stores that changed memory that other threads can see.
  std::uint64_t changes = 0;
  std::uint64_t spins = 0;
  bool releases = false;
  /// It used a fence, or a flag in the host's sight, by which host code may have waited for it.
  bool talks_to_host = false;
  Fault fault = Fault::none;
  std::unordered_map<Address, ReleaseClock> signals;
  std::vector<Race> races;
  /// The region that each instruction, give or take collisions, used last.
  std::array<Region*, 64> recent_regions{};

 private:
  struct View {
    explicit View(const std::shared_ptr<Allocation>& allocation)
        : footprint(allocation), history(allocation->size, false) {}

    Footprint footprint;
    ShadowMemory history;
    Region region;
  };

  bool schedule(bool may_pause);
  bool run_round();
  bool admit(std::uint64_t count);
  void start(Block& block);
  void check_budget();
  bool repeats_itself(std::uint64_t still_rounds);
  void bound_history();
  [[noreturn]] void give_up(Kind kind, const std::string& why);

  std::unordered_map<const Allocation*, std::unique_ptr<View>> views_;
  std::vector<View*> views_in_order_;
  std::vector<std::unique_ptr<Block>> resident_;
  std::vector<std::unique_ptr<Block>> spare_;
  std::uint64_t most_resident_;
  std::uint64_t started_ = 0;
  std::uint64_t finished_ = 0;
  std::uint64_t executed_at_last_finish_ = 0;
  std::uint64_t executed_in_case_ = 0;
  std::vector<std::uint64_t> remembered_state_;
  Time clock_ = 0;
};

inline Kernel& Warp::kernel() const { return launch->kernel; }

}  // namespace warpcheck::sim
