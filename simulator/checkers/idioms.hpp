// What the hardware gives beyond PTX's memory model, and correct CUDA code relies on. Each row says
// why, and names the scenario of tests/scenarios/ whose clean twin needs the row and whose faulty
// program lies just beyond it.
#pragma once

#include "checkers/conflict.hpp"

namespace warpcheck::sim::idiom {

/// CUDA's own recipe for a new atomic operation starts its compare-and-swap loop with a plain load.
/// A stale value only costs another pass, so that load counts as relaxed.
/// Scenario: swap_starts_with_a_plain_load.
inline bool seeds_swap(const Access& access) {
  return access.action == Action::load && access.has(use::expected);
}

/// In CUDA's last-block pattern the writers fence and count themselves, and the last to be counted
/// reads on with no fence of its own. So a count that changes its word acquires.
/// Scenario: last_block_by_any_ticket.
inline bool count_acquires(const Access& access) {
  return access.action == Action::count && access.uses != 0 && access.unchanged != access.by.lanes;
}

/// Thrust compacts in place, with no fence between a tile's loads and the status that lets later
/// tiles overwrite it. So in CUB's and Thrust's kernels, relaxed stores release and loads acquire.
/// Scenario: thrust_compacts_in_place.
inline bool library_synchronizes(const Access& access, const KernelTraits& kernel) {
  return kernel.is_library && access.order.scope == Scope::device && !access.is_shared &&
         !is_update(access.action);
}

/// A load that goes past the multiprocessor's caches is issued after the branch on the flag before
/// it, and finds what the writer has fenced. So it needs no fence of the reader's.
/// Scenario: flag_needs_the_writers_fence.
inline bool needs_no_acquire_fence(const Access& access) { return access.order.coherent; }

/// All threads call `__threadfence()`, then a barrier, then one sets the flag. A fence has pushed
/// its thread's writes out, whoever tells of them. So a barrier passes its threads' fences on.
/// Scenario: last_block_reduction.
inline constexpr bool barrier_passes_fences = true;

/// Lanes read, shuffle, and one overwrites what they read. The shuffle needs the loaded values, so
/// it orders earlier loads, and passes on what a lane has acquired. It does not order stores.
/// Scenario: shuffle_orders_loads_but_not_stores.
inline constexpr bool exchange_orders_loads = true;

/// Taking a number from a counter until it is past the end deals out work, and waits for nobody.
/// Scenario: claiming_work_hands_nothing_over.
inline bool claims_work(const Access& access) {
  return access.action == Action::count && access.has(use::polled) && access.has(use::bounded) &&
         access.unchanged != access.by.lanes;
}

inline Insight insight_of(const Access& access) {
  if (!is_update(access.action) || !access.has(use::tested)) return Insight::none;
  if (access.has(use::polled) && !access.has(use::expected) && !claims_work(access)) {
    return Insight::awaited;
  }
  return access.action == Action::count ? Insight::counted : Insight::tested;
}

/// The atomic updates of one word have one order, so a thread that knows that it made the last is
/// after them all. It may reset the word with a plain store, or load it if it is a count.
/// Scenarios: last_block_resets_the_counter and the rest of counters.cuh.
inline bool knows_it_came_last(Insight of_last_update, const Access& plain) {
  if (of_last_update == Insight::awaited) return true;
  return plain.is_guarded &&
         (plain.writes() ? of_last_update != Insight::none : of_last_update == Insight::counted);
}

/// A word that is polled is its own flag: it is read again until it holds what the reader needs.
/// Scenario: value_is_its_own_flag.
inline bool polls(const Access& access) { return access.has(use::polled | use::expected); }

/// Union-find shortens a path by storing a parent's parent. Any of the racing values will do.
/// Scenario: pointer_jumping_loses_no_update.
inline bool jumps_pointers(const Access& load) { return load.has(use::followed); }

/// Kokkos hands a team's scratch memory to the next team with a compare-and-swap and a plain store,
/// and no fence. The races would be between the lines of the user's functor, where no suppression
/// could tell them from faults. So the accesses of these two functions acquire and release.
/// Scenario: kokkos_hands_scratch_memory_on.
inline bool is_unfenced_lock(std::string_view function) {
  return function == "Kokkos::Impl::cuda_get_scratch_index" ||
         function == "Kokkos::Impl::cuda_release_scratch_index";
}

/// The access, with the order that the rows above give it.
inline Access as_hardware_orders(Access access, const KernelTraits& kernel) {
  if (seeds_swap(access) && !access.order.is_strong()) access.order = {.scope = Scope::device};
  if (count_acquires(access)) access.order.acquires = true;
  if (library_synchronizes(access, kernel)) {
    (access.writes() ? access.order.releases : access.order.acquires) = true;
  }
  return access;
}

}  // namespace warpcheck::sim::idiom
