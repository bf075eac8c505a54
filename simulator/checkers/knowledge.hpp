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
class Knowledge {
 public:
  using Row = std::array<Time, 64>;

  Knowledge() = default;
  Knowledge(std::uint64_t index, const Row& row);
  Knowledge(const Knowledge& other) noexcept : root_(other.root_) {
    if (root_ != nullptr) ++root_->references;
  }
  Knowledge(Knowledge&& other) noexcept : root_(std::exchange(other.root_, nullptr)) {}
  Knowledge& operator=(Knowledge other) noexcept {
    std::swap(root_, other.root_);
    return *this;
  }
  ~Knowledge() {
    if (root_ != nullptr && --root_->references == 0) destroy(root_);
  }

  bool empty() const { return root_ == nullptr; }
  /// True only for copies of one another.
  bool is(const Knowledge& other) const { return root_ == other.root_; }
  Time at(std::uint64_t index, unsigned column) const;

  /// Takes the later of each two times.
  void join(const Knowledge& other) {
    if (!other.empty() && !is(other)) join_different(other);
  }

 private:
  struct Node {
    std::uint32_t references;
    /// A leaf has level 0. A node holds the rows below 8^level, and may skip levels beneath it.
    std::uint32_t level;
  };
  struct Leaf;
  struct Branch;

  explicit Knowledge(Node* root) : root_(root) {}
  static void destroy(Node* node);
  static Knowledge joined(const Knowledge& a, const Knowledge& b);
  void join_different(const Knowledge& other);

  Node* root_ = nullptr;
};

}  // namespace warpcheck::sim
