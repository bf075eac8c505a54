#pragma once

#include <atomic>

#include "memory/allocation.hpp"

namespace warpcheck::sim {

enum class Opened : std::uint8_t { no, for_one_access, for_good };

/// What to do about the pages that the simulator has closed to host code.
struct ClosedPages {
  Opened (*open)(Address address, bool writes);
  void (*open_range)(Address first, std::uint64_t bytes, bool writes);
  /// After the one access.
  void (*close_again)();

  /// All of them lie between these two, which can be read with no lock.
  static inline std::atomic<Address> lowest = UINT64_MAX;
  static inline std::atomic<Address> highest = 0;
};

/// From now on, host code that touches device memory gets a finding before its SIGSEGV. Every
/// signal that is not about a closed page then goes on to the handler that was there before.
void watch_host_faults(const ClosedPages* pages = nullptr);

/// Tell of an access that the system is about to make for host code. They return the buffer.
const void* announce_read(const void* buffer, std::size_t bytes);
void* announce_write(void* buffer, std::size_t bytes);

}  // namespace warpcheck::sim
