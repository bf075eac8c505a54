// One thread for each worker.
#pragma once

#include <atomic>
#include <future>
#include <vector>

#include "engine/search.hpp"

namespace warpcheck {

/// Calls `visit(state, index)` for each index below `count`, until one call returns false or
/// throws. Each thread has its own `state`, from `make_state()`.
template <class MakeState, class Visit>
void for_each_in_parallel(const Target& target, std::size_t count, MakeState make_state,
                          Visit visit) {
  std::atomic<std::size_t> next = 0;
  const auto run = [&] {
    try {
      auto state = make_state();
      for (std::size_t index = next++; index < count; index = next++) {
        if (!visit(state, index)) next = count;
      }
    } catch (...) {
      next = count;
      throw;
    }
  };
  std::vector<std::future<void>> threads(std::min<std::size_t>(worker_count(target), count));
  for (auto& thread : threads) thread = std::async(std::launch::async, run);
  for (auto& thread : threads) thread.get();
}

}  // namespace warpcheck
