#include "memory/address_space.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <atomic>
#include <cstring>
#include <vector>

#include "report/findings.hpp"
#include "report/settings.hpp"
#include "report/text.hpp"

namespace warpcheck::sim {
namespace {

constexpr std::uint64_t largest_range = std::uint64_t{1} << 42;
constexpr std::uint64_t alignment = 512;
/// Each takes a few of the 65,530 mappings that Linux allows a process.
constexpr std::uint64_t most_host_views = 4096;
constexpr std::uint64_t most_poisoned_bytes = std::uint64_t{1} << 20;
constexpr std::size_t most_quarantined = 1024;
constexpr std::uint64_t most_quarantined_bytes = std::uint64_t{16} << 20;

std::uint64_t round_up(std::uint64_t value) { return (value + alignment - 1) & ~(alignment - 1); }

std::uint64_t host_memory_bytes() {
  static const std::uint64_t bytes = sysconf(_SC_PHYS_PAGES) * page_bytes;
  return bytes;
}

struct Storage {
  std::shared_ptr<void> owner;
  std::uint8_t* data = nullptr;
  std::uint64_t margin = 0;
  /// Where host code sees the bytes, if not at `data`.
  std::uint8_t* host_view = nullptr;
};

Storage plain_storage(std::uint64_t size, std::uint64_t margin) {
  void* const bytes = std::calloc(size + 2 * margin + alignment, 1);
  if (bytes == nullptr) return {};
  const Address first = margin == 0 ? address_of(bytes) : round_up(address_of(bytes) + margin);
  return {{bytes, FreeStorage()}, static_cast<std::uint8_t*>(pointer_to(first)), margin};
}

/// Maps the bytes a second time, for the simulator, if the system allows it.
Storage with_host_view(Storage storage, std::uint64_t size) {
  static std::atomic<std::uint64_t> views = 0;
  if (views >= most_host_views) return storage;
  void* const own = mmap(nullptr, size, PROT_READ | PROT_WRITE,
                         MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (own == MAP_FAILED) return storage;
  if (mremap(own, 0, size, MREMAP_MAYMOVE | MREMAP_FIXED, storage.data) == MAP_FAILED) {
    munmap(own, size);
    return storage;
  }
  ++views;
  const auto unmap = [size, margins = storage.owner](void* first) {
    munmap(first, size);
    --views;
  };
  return {{own, unmap}, static_cast<std::uint8_t*>(own), storage.margin, storage.data};
}

/// A mapping of its own gives wide margins, and pages that can be closed to host code.
Storage host_visible_storage(std::uint64_t size) {
  const std::uint64_t margin = (size / page_bytes + 256) * page_bytes;
  const std::uint64_t whole = size + 2 * margin;
  void* const bytes = mmap(nullptr, whole, PROT_READ | PROT_WRITE,
                           MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (bytes == MAP_FAILED) return {};
  madvise(bytes, whole, MADV_NOHUGEPAGE);
  return with_host_view({{bytes, [whole](void* first) { munmap(first, whole); }},
                         static_cast<std::uint8_t*>(bytes) + margin,
                         margin},
                        size);
}

bool counts_against_card(const Allocation& allocation) {
  return allocation.storage && allocation.kind >= MemoryKind::managed;
}

}  // namespace

AddressSpace& address_space() {
  static auto* const space = new AddressSpace;
  return *space;
}

Address AddressSpace::next_device_address(std::uint64_t size) {
  for (std::uint64_t bytes = largest_range; range_size_ == 0; bytes /= 2) {
    if (bytes < (1U << 26)) cannot_run("no addresses are left for device memory; raise ulimit -v");
    void* const range =
        mmap(nullptr, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (range == MAP_FAILED) continue;
    range_ = address_of(range);
    range_size_ = bytes;
  }
  // 16 MiB as a rule, and less when that many would not fit. It is no power of two, so that an
  // index that is wrong by one does not land in another allocation.
  const std::uint64_t share = range_size_ / (allocations_.size() + 1) / 8;
  const std::uint64_t gap = round_up(std::min(range_size_ >> 18, share)) + 37 * alignment;
  for (int laps = 0; laps < 2;) {
    if (cursor_ + size + 2 * gap > range_size_) {
      cursor_ = 0;
      ++laps;
      continue;
    }
    const Address base = range_ + cursor_ + gap;
    const auto after = allocations_.lower_bound(base + size + gap);
    const Allocation* const last =
        after == allocations_.begin() ? nullptr : std::prev(after)->second.get();
    if (last == nullptr || last->base + last->size <= base - gap) {
      cursor_ += gap + round_up(size);
      return base;
    }
    cursor_ = round_up(last->base + last->size - range_);
  }
  return 0;
}

AddressSpace::Handle AddressSpace::record(MemoryKind kind, Address base, std::uint64_t size,
                                          std::string_view source) {
  auto allocation = std::make_shared<Allocation>();
  allocation->base = base;
  allocation->size = allocation->end = size;
  allocation->kind = kind;
  allocation->source = source;
  allocation->case_number = settings().case_number;
  last_found_ =
      &allocations_.insert_or_assign(allocations_.end(), base, std::move(allocation))->second;
  return *last_found_;
}

AddressSpace::Handle AddressSpace::allocate(MemoryKind kind, std::uint64_t size,
                                            std::string_view source, Origin origin) {
  const bool on_device = kind == MemoryKind::device;
  const std::uint64_t room =
      kind == MemoryKind::pinned ? host_memory_bytes() : settings().memory_limit - used_bytes_;
  if (size > std::min(room, largest_range / 4)) return nullptr;
  Storage storage = on_device ? plain_storage(size, 0) : host_visible_storage(size);
  const Address base =
      on_device ? next_device_address(size)
                : address_of(storage.host_view != nullptr ? storage.host_view : storage.data);
  if (!storage.owner || base == 0) return nullptr;

  // Its definedness is not tracked, so a case that counts on zeros there gets NaN and -1.
  if (!on_device && origin == Origin::runtime_call && settings().runs_cases) {
    std::memset(storage.data, 0xff, std::min(size, most_poisoned_bytes));
  }

  Handle allocation = record(kind, base, size, source);
  allocation->origin = origin;
  allocation->data = storage.data;
  allocation->storage = std::move(storage.owner);
  allocation->margin = on_device ? range_size_ >> 18 : storage.margin;
  allocation->mark_all_undefined();
  if (origin == Origin::runtime_call || origin == Origin::device_heap) {
    allocation->serial = ++serial_;
  }
  if (counts_against_card(*allocation)) used_bytes_ += size;
  if (origin == Origin::device_heap) heap_bytes_ += size;
  return allocation;
}

AddressSpace::Handle AddressSpace::adopt(MemoryKind kind, Address base, std::uint64_t size,
                                         std::string_view source) {
  if (const Handle older = find(base)) forget(older);
  allocations_.erase(allocations_.lower_bound(base), allocations_.lower_bound(base + size));
  Handle allocation = record(kind, base, size, source);
  allocation->serial = ++serial_;
  if (kind == MemoryKind::device) allocation->margin = page_bytes;
  if (kind == MemoryKind::registered)
    allocation->data = static_cast<std::uint8_t*>(pointer_to(base));
  return allocation;
}

void AddressSpace::forget(const Handle& allocation) {
  last_found_ = nullptr;
  const auto entry = allocations_.find(allocation->base);
  if (entry != allocations_.end() && entry->second == allocation) allocations_.erase(entry);
}

void AddressSpace::free(const Handle& allocation) {
  if (allocation->freed) return;
  allocation->freed = true;
  if (counts_against_card(*allocation)) used_bytes_ -= allocation->size;
  if (allocation->origin == Origin::device_heap) heap_bytes_ -= allocation->size;
  if (allocation->kind == MemoryKind::device) {
    allocation->storage.reset();
    allocation->data = nullptr;
    allocation->mark_all_undefined();
  } else if (allocation->has_host_view()) {
    mprotect(pointer_to(allocation->base), allocation->size, PROT_NONE);
  } else if (!allocation->storage) {
    // The owner may reuse these addresses at once.
    return forget(allocation);
  }
  const auto held = [](const Handle& freed) { return freed->storage ? freed->size : 0; };
  quarantine_.push_back(allocation);
  quarantined_bytes_ += held(allocation);
  while (quarantine_.size() > most_quarantined ||
         (quarantined_bytes_ > most_quarantined_bytes && quarantine_.size() > 1)) {
    quarantined_bytes_ -= held(quarantine_.front());
    forget(quarantine_.front());
    quarantine_.pop_front();
  }
}

bool AddressSpace::revive(const Handle& allocation) {
  if (allocation->freed) {
    if (allocation->size > settings().memory_limit - used_bytes_) return false;
    Storage storage = plain_storage(allocation->size, 0);
    if (!storage.owner) return false;
    std::erase(quarantine_, allocation);
    allocation->storage = std::move(storage.owner);
    allocation->data = storage.data;
    allocation->freed = false;
    used_bytes_ += allocation->size;
    allocations_[allocation->base] = allocation;
  }
  allocation->mark_all_undefined();
  return true;
}

void AddressSpace::free_all() {
  std::vector<Handle> doomed;
  for (const auto& [base, allocation] : allocations_) {
    if (allocation->serial != 0) doomed.push_back(allocation);
  }
  for (const Handle& allocation : doomed) free(allocation);
}

AddressSpace::Handle AddressSpace::find(Address address) const {
  if (last_found_ != nullptr && (*last_found_)->contains(address)) return *last_found_;
  if (allocations_.empty() || address < allocations_.begin()->first) return nullptr;
  const auto after = allocations_.upper_bound(address);
  if (after == allocations_.begin()) return nullptr;
  const Handle& allocation = std::prev(after)->second;
  if (!allocation->contains(address)) return nullptr;
  last_found_ = &allocation;
  return allocation;
}

AddressSpace::Handle AddressSpace::find_near(Address address) const {
  if (Handle holder = find(address)) return holder;
  Handle nearest;
  std::uint64_t least = UINT64_MAX;
  const auto consider = [&](const Handle& allocation, std::uint64_t distance) {
    if (distance >= std::min(least, allocation->margin)) return;
    nearest = allocation;
    least = distance;
  };
  const auto after = allocations_.upper_bound(address);
  if (after != allocations_.begin()) {
    const Handle& before = std::prev(after)->second;
    consider(before, address - before->base - before->size);
  }
  if (after != allocations_.end()) consider(after->second, after->first - address);
  return nearest;
}

bool AddressSpace::overlaps_live(Address first, std::uint64_t bytes) const {
  const Handle holder = find(first);
  const auto after = allocations_.lower_bound(first);
  return (holder && !holder->freed) ||
         (after != allocations_.end() && after->first - first < bytes);
}

void AddressSpace::name(Address first, std::uint64_t bytes, const char* name) {
  // An empty array may sit at the very end of its allocation.
  Handle holder = find(first);
  if (!holder && bytes == 0) holder = find(first - 1);
  if (name == nullptr) named_pageable_.erase(first);
  if (holder && !holder->freed) {
    holder->name = name != nullptr ? name : "";
    holder->begin = name != nullptr ? first - holder->base : 0;
    holder->end = name != nullptr ? std::min(holder->size, holder->begin + bytes) : holder->size;
  } else if (name != nullptr && !holder) {
    Allocation& array = named_pageable_[first];
    array.base = first;
    array.size = array.end = bytes;
    array.kind = MemoryKind::pageable;
    array.name = name;
  }
}

const Allocation* AddressSpace::find_named_pageable(Address address) const {
  const auto after = named_pageable_.upper_bound(address);
  if (after == named_pageable_.begin()) return nullptr;
  const Allocation& array = std::prev(after)->second;
  return array.contains(address) ? &array : nullptr;
}

}  // namespace warpcheck::sim
