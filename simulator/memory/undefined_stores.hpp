#pragma once

#include <cstdint>
#include <map>
#include <memory>

#include <warpcheck/protocol/finding.hpp>

namespace warpcheck::sim {

/// The undefined values that kernels have stored in an allocation during cases. Each waits here
/// with the finding that it becomes if it ever matters. Defined values may have replaced them
/// since.
class UndefinedStores {
 public:
  struct Store {
    unsigned bytes;
    std::shared_ptr<const protocol::Finding> finding;
  };

  void add(std::uint64_t offset, Store store) { stores_[offset] = std::move(store); }
  void clear() { stores_.clear(); }

  /// Calls `visit` with the offset of each that overlaps the range, and the store.
  template <class Visit>
  void for_each_in(std::uint64_t offset, std::uint64_t bytes, Visit visit) const {
    constexpr std::uint64_t widest = 8;
    for (auto store = stores_.lower_bound(offset - std::min(offset, widest - 1));
         store != stores_.end() && store->first < offset + bytes; ++store) {
      if (store->first + store->second.bytes > offset) visit(store->first, store->second);
    }
  }

 private:
  std::map<std::uint64_t, Store> stores_;
};

}  // namespace warpcheck::sim
