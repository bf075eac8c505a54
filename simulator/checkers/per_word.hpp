#pragma once

#include <unordered_map>
#include <vector>

#include "checkers/events.hpp"

namespace warpcheck::sim {

/// Something for each word that has been accessed strongly. Each block has its own shared memory.
template <class T>
struct PerWord {
  using Table = std::unordered_map<Address, T>;

  Table& shared_of(unsigned seat) {
    if (seat >= shared.size()) shared.resize(seat + 1);
    return shared[seat];
  }
  Table& table_for(const Access& access) {
    return access.is_shared ? shared_of(access.by.seat) : global;
  }

  Table global;
  std::vector<Table> shared;
};

}  // namespace warpcheck::sim
