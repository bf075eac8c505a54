// The liberty to give a volatile or relaxed load an older value than the latest.
#pragma once

#include <optional>
#include <unordered_map>

#include "checkers/block_order.hpp"

namespace warpcheck::sim {

/// Only the first look at a word of global memory after a write can miss that write. So no thread
/// sees a word go back, and polling makes progress.
class StaleValues {
 public:
  /// `thread` counts within the block.
  void note_write(Address address, std::uint64_t before, std::uint64_t after,
                  const BlockOrder& order, unsigned thread);
  /// What a load may get in the place of `latest`, unless the write is ordered before it.
  std::optional<std::uint64_t> older_value(Address address, std::uint64_t latest,
                                           const BlockOrder& order, unsigned thread) const;
  void note_read(Address address) { unread_.erase(address); }

 private:
  struct Write {
    std::uint64_t before;
    std::uint64_t after;
    ShadowCell by;
  };

  std::unordered_map<Address, Write> unread_;
};

}  // namespace warpcheck::sim
