#pragma once

#include <array>
#include <cstdint>
#include <utility>

namespace warpcheck::sim {

/// Counts the synchronizing events of one launch, from 1.
using Time = std::uint32_t;

/// A vector clock over all threads of a launch: rows of times, all 0 at first.
///
/// It is an immutable tree that shares what it has in common with the clocks it was made from. So a
/// copy is free, and a join costs only as much as the two differ, however many threads there are.
class VectorClock {
 public:
  using Row = std::array<Time, 64>;

  VectorClock() = default;
  VectorClock(std::uint64_t index, const Row& row);
  VectorClock(const VectorClock& other) noexcept : root_(other.root_) {
    if (root_ != nullptr) ++root_->references;
  }
  VectorClock(VectorClock&& other) noexcept : root_(std::exchange(other.root_, nullptr)) {}
  VectorClock& operator=(VectorClock other) noexcept {
    std::swap(root_, other.root_);
    return *this;
  }
  ~VectorClock() {
    if (root_ != nullptr && --root_->references == 0) destroy(root_);
  }

  bool empty() const { return root_ == nullptr; }
  /// True only for copies of one another.
  bool is(const VectorClock& other) const { return root_ == other.root_; }
  Time at(std::uint64_t index, unsigned column) const;

  /// Takes the later of each two times.
  void join(const VectorClock& other) {
    if (!other.empty() && !is(other)) *this = joined(*this, other);
  }

  /// Lets go of the clocks that joins are remembered with.
  static void forget_joins();

 private:
  struct Node {
    std::uint32_t references;
    /// A leaf has level 0. A node holds the rows below 8^level, and may skip levels beneath it.
    std::uint32_t level;
  };
  struct Leaf;
  struct Branch;
  struct Joins;

  explicit VectorClock(Node* root) : root_(root) {}
  static void destroy(Node* node);
  static VectorClock joined(const VectorClock& a, const VectorClock& b);
  static VectorClock joined_anew(const VectorClock& a, const VectorClock& b);

  Node* root_ = nullptr;
};

}  // namespace warpcheck::sim
