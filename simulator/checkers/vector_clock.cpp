#include "checkers/vector_clock.hpp"

#include <algorithm>
#include <vector>

namespace warpcheck::sim {
namespace {

constexpr unsigned digit_bits = 3;
constexpr unsigned fan_out = 1U << digit_bits;

}  // namespace

struct VectorClock::Leaf : Node {
  Row row;
};

struct VectorClock::Branch : Node {
  std::array<VectorClock, fan_out> children;
};

/// The lanes of a warp join clocks that are nearly the same, and so make the same joins of
/// subtrees.
struct VectorClock::Joins {
  struct Join {
    VectorClock left, right, result;
  };

  static Joins& recent() {
    static auto* const joins = new Joins;
    return *joins;
  }

  Join& place_of(const Node* left, const Node* right) {
    const auto hash =
        (reinterpret_cast<std::uintptr_t>(left) * 3 + reinterpret_cast<std::uintptr_t>(right)) *
        0x9e3779b97f4a7c15;
    if (table.empty()) table.resize(std::size_t{1} << hash_bits);
    Join& join = table[hash >> (64 - hash_bits)];
    if (join.left.empty()) used.push_back(&join);
    return join;
  }

  static constexpr unsigned hash_bits = 12;
  std::vector<Join> table;
  std::vector<Join*> used;
};

void VectorClock::forget_joins() {
  for (Joins::Join* const join : std::exchange(Joins::recent().used, {})) *join = {};
}

VectorClock::VectorClock(std::uint64_t index, const Row& row) : root_(new Leaf{{1, 0}, row}) {
  for (std::uint32_t level = 1; index != 0; ++level, index >>= digit_bits) {
    if (index % fan_out == 0) continue;
    auto* const branch = new Branch{{1, level}, {}};
    branch->children[index % fan_out].root_ = root_;
    root_ = branch;
  }
}

void VectorClock::destroy(Node* node) {
  if (node->level == 0) {
    delete static_cast<Leaf*>(node);
  } else {
    delete static_cast<Branch*>(node);
  }
}

Time VectorClock::at(std::uint64_t index, unsigned column) const {
  for (const Node* node = root_; node != nullptr && index >> digit_bits * node->level == 0;) {
    if (node->level == 0) return static_cast<const Leaf*>(node)->row[column];
    const unsigned shift = digit_bits * (node->level - 1);
    node = static_cast<const Branch*>(node)->children[index >> shift].root_;
    index &= (std::uint64_t{1} << shift) - 1;
  }
  return 0;
}

VectorClock VectorClock::joined(const VectorClock& a, const VectorClock& b) {
  if (b.empty() || a.is(b)) return a;
  if (a.empty()) return b;
  if (a.root_->level < b.root_->level) return joined(b, a);
  if (a.root_->level == 0) return joined_anew(a, b);
  Joins::Join& known = Joins::recent().place_of(a.root_, b.root_);
  if (!a.is(known.left) || !b.is(known.right)) known = {a, b, joined_anew(a, b)};
  return known.result;
}

VectorClock VectorClock::joined_anew(const VectorClock& a, const VectorClock& b) {
  // Where the result equals an operand it is that operand, and where it equals both it is always
  // the same one of the two. Equal subtrees thus become shared, and are not compared again.
  const auto existing = [&](bool is_a, bool is_b) -> const VectorClock& {
    return is_a && (!is_b || a.root_ < b.root_) ? a : b;
  };
  if (a.root_->level == 0) {
    const Row& left = static_cast<const Leaf*>(a.root_)->row;
    const Row& right = static_cast<const Leaf*>(b.root_)->row;
    unsigned a_lacks = 0;
    unsigned b_lacks = 0;
    for (unsigned i = 0; i < left.size(); ++i) {
      a_lacks |= static_cast<unsigned>(left[i] < right[i]);
      b_lacks |= static_cast<unsigned>(right[i] < left[i]);
    }
    if (a_lacks == 0 || b_lacks == 0) return existing(a_lacks == 0, b_lacks == 0);
    auto* const leaf = new Leaf{{1, 0}, left};
    for (unsigned i = 0; i < left.size(); ++i) leaf->row[i] = std::max(left[i], right[i]);
    return VectorClock(leaf);
  }

  const auto& left = static_cast<const Branch*>(a.root_)->children;
  std::array<VectorClock, fan_out> children;
  bool is_a = true;
  bool is_b = a.root_->level == b.root_->level;
  if (is_b) {
    const auto& right = static_cast<const Branch*>(b.root_)->children;
    for (unsigned i = 0; i < fan_out; ++i) {
      children[i] = joined(left[i], right[i]);
      is_a = is_a && children[i].is(left[i]);
      is_b = is_b && children[i].is(right[i]);
    }
  } else {
    children = left;
    children[0] = joined(left[0], b);
    is_a = children[0].is(left[0]);
  }
  if (is_a || is_b) return existing(is_a, is_b);
  return VectorClock(new Branch{{1, a.root_->level}, std::move(children)});
}

}  // namespace warpcheck::sim
