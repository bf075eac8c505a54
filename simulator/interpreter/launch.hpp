#pragma once

#include <memory>
#include <optional>
#include <unordered_map>
#include <vector>

#include "checkers/checkers.hpp"
#include "checkers/stream_races.hpp"
#include "interpreter/kernel.hpp"
#include "interpreter/stale_values.hpp"
#include "interpreter/warp.hpp"
#include "report/findings.hpp"

namespace warpcheck::sim {

/// Why the hardware would have stopped a kernel.
enum class Fault : std::uint8_t { none, illegal_address, misaligned, assertion, trap, timeout };

struct LaunchShape {
  Dim3 grid{1, 1, 1};
  Dim3 block{1, 1, 1};
  std::uint64_t dynamic_shared_bytes = 0;
  bool cooperative = false;
  /// It is a dependent launch: it may start before the kernel ahead of it in its stream has ended.
  bool starts_early = false;

  std::uint64_t blocks() const { return std::uint64_t{grid[0]} * grid[1] * grid[2]; }
  std::uint64_t threads() const { return std::uint64_t{block[0]} * block[1] * block[2]; }
};

/// One run of a kernel.
///
/// One block runs to its end before the next starts, unless it waits: then more become resident, up
/// to as many as the card holds, and their warps take turns.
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
  /// The first call ends what may have run beside the kernel ahead, and gives what that touched.
  const std::vector<Footprint>& await_previous_kernel();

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

  /// It used a fence, or a flag in the host's sight, by which host code may have waited for it.
  bool talks_to_host = false;
  /// The starter has asked which lines store to one place.
  const bool watches_stores;
  Fault fault = Fault::none;
  Checkers checkers;
  /// The liberties of the schedule, where they can make a difference.
  const bool lanes_stay_apart;
  std::optional<StaleValues> stale_values;
  /// For each location, the finding that waits with the undefined values that it has stored.
  std::unordered_map<std::uint32_t, std::shared_ptr<const Finding>> undefined_stores;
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
  std::uint64_t capacity(unsigned registers) const;
  bool admit(std::uint64_t count);
  void learn_capacity();
  std::uint64_t next_block();
  void start(Block& block);
  void check_budget();
  bool repeats_itself(std::uint64_t still_rounds);
  void bound_history();
  [[noreturn]] void give_up(Kind kind, const std::string& why);

  std::unordered_map<const Allocation*, std::unique_ptr<View>> views_;
  std::vector<View*> views_in_order_;
  std::optional<std::vector<Footprint>> early_footprints_;
  std::vector<std::unique_ptr<Block>> resident_;
  std::vector<std::unique_ptr<Block>> spare_;
  /// Until it has to be known exactly, it is what the card holds with any number of registers.
  std::uint64_t most_resident_;
  /// Each run of this many blocks starts in another order.
  std::uint64_t shuffled_run_ = 1;
  std::uint64_t started_ = 0;
  std::uint64_t finished_ = 0;
  std::uint64_t executed_at_last_finish_ = 0;
  std::uint64_t executed_in_case_ = 0;
  std::vector<std::uint64_t> remembered_state_;
};

inline Kernel& Warp::kernel() const { return launch->kernel; }

}  // namespace warpcheck::sim
