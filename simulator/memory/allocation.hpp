#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include <warpcheck/protocol/finding.hpp>

#include "memory/undefined_stores.hpp"
#include "memory/zeroed_array.hpp"

namespace warpcheck::sim {

using Address = std::uint64_t;

inline Address address_of(const void* pointer) { return reinterpret_cast<Address>(pointer); }
inline void* pointer_to(Address address) { return reinterpret_cast<void*>(address); }

enum class MemoryKind : std::uint8_t { pageable, pinned, registered, managed, device };

std::string_view name_of(MemoryKind kind);

/// What made an allocation, which decides what may free it.
enum class Origin : std::uint8_t {
  runtime_call,
  variable,
  constant,
  device_heap,
  host_heap,
  simulator
};

/// What allocates memory that is allocated in the order of other work.
enum class Pool : std::uint8_t { none, stream, graph };

inline constexpr std::uint64_t page_bytes = 4096;

struct Allocation {
  Address base = 0;
  std::uint64_t size = 0;
  MemoryKind kind = MemoryKind::device;
  Origin origin = Origin::runtime_call;
  /// The call that made it, or the name of the variable.
  std::string source;
  /// Counts allocations from 1, so a message can say which it was.
  std::uint64_t serial = 0;
  /// The number of the case that made it.
  std::uint64_t case_number = 0;
  unsigned flags = 0;
  bool freed = false;
  Pool pool = Pool::none;

  /// Given by the program, as are the offsets between which accesses are in bounds.
  std::string name;
  std::uint64_t begin = 0;
  std::uint64_t end = 0;

  /// Where the simulator finds the bytes. Null once device memory is freed, and when forwarding.
  std::uint8_t* data = nullptr;
  std::shared_ptr<void> storage;
  /// The bytes on either side that belong to nothing else.
  std::uint64_t margin = 0;

  UndefinedStores undefined_stores;

  /// Host code sees the bytes through a mapping of its own, which can be closed to it.
  bool has_host_view() const {
    return kind != MemoryKind::device && data != nullptr && address_of(data) != base;
  }
  bool contains(Address address) const { return address - base < size; }
  bool in_bounds(Address first, std::uint64_t bytes) const {
    const std::uint64_t offset = first - base;
    return offset >= begin && offset <= end && bytes <= end - offset;
  }

  /// A set bit for each bit that was written. Null if all were, or if host code can write unseen.
  std::uint8_t* defined_bits();
  void mark_defined(std::uint64_t offset, std::uint64_t bytes);
  void copy_definedness(std::uint64_t offset, std::uint64_t bytes, const std::uint8_t* from);
  void mark_all_undefined();

  /// Nobody but the program's own kernels can see it: it is in no case's arguments or results.
  bool is_scratch() const { return kind == MemoryKind::device && name.empty(); }

  /// "allocation 3 from cudaMalloc (device memory, 640 bytes)", or the same with its name.
  std::string describe() const;
  /// The offset counts from the first byte in bounds.
  protocol::MemoryPlace locate(Address address) const;

 private:
  bool all_defined_ = true;
  ZeroedArray<std::uint8_t> defined_;
};

}  // namespace warpcheck::sim
