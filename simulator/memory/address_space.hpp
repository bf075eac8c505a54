#pragma once

#include <deque>
#include <map>
#include <memory>
#include <string_view>

#include "memory/allocation.hpp"

namespace warpcheck::sim {

/// Every allocation that the runtime knows, and the most recently freed ones.
///
/// Device addresses come from a range that is reserved but not readable, so host code faults on
/// them as it does on hardware. They lie far apart, and come round again only when the range is
/// used up. Pinned and managed memory is host memory with a margin on either side.
class AddressSpace {
 public:
  using Handle = std::shared_ptr<Allocation>;

  /// Null if the card is full. The memory holds zeros, which count as undefined.
  Handle allocate(MemoryKind kind, std::uint64_t size, std::string_view source,
                  Origin origin = Origin::runtime_call);
  /// Records memory that someone else owns. Older records of those addresses are dropped.
  Handle adopt(MemoryKind kind, Address base, std::uint64_t size, std::string_view source);
  void free(const Handle& allocation);
  /// Makes a freed device allocation live again at its old address, as a graph's replay does.
  bool revive(const Handle& allocation);
  /// Frees what a reset of the device frees.
  void free_all();

  /// The allocation, live or freed, that holds the address.
  Handle find(Address address) const;
  /// The same, or else the one that the address most likely ran off.
  Handle find_near(Address address) const;
  bool overlaps_live(Address first, std::uint64_t bytes) const;
  bool is_device_address(Address address) const { return address - range_ < range_size_; }

  /// See `protocol::Control::name_memory`.
  void name(Address first, std::uint64_t bytes, const char* name);
  /// The pageable array with a name that holds the address.
  const Allocation* find_named_pageable(Address address) const;

  std::size_t live_count() const {
    return allocations_.size() - std::min(allocations_.size(), quarantine_.size());
  }
  std::uint64_t used_bytes() const { return used_bytes_; }
  std::uint64_t heap_bytes() const { return heap_bytes_; }
  const std::map<Address, Handle>& allocations() const { return allocations_; }

 private:
  Handle record(MemoryKind kind, Address base, std::uint64_t size, std::string_view source);
  Address next_device_address(std::uint64_t size);
  void forget(const Handle& allocation);

  std::map<Address, Handle> allocations_;
  /// Calls that follow each other mostly name the same allocation.
  mutable const Handle* last_found_ = nullptr;
  std::map<Address, Allocation> named_pageable_;
  std::deque<Handle> quarantine_;
  std::uint64_t quarantined_bytes_ = 0;
  std::uint64_t used_bytes_ = 0;
  std::uint64_t heap_bytes_ = 0;
  std::uint64_t serial_ = 0;
  Address range_ = 0;
  std::uint64_t range_size_ = 0;
  std::uint64_t cursor_ = 0;
};

AddressSpace& address_space();

}  // namespace warpcheck::sim
