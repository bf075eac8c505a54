// The inputs worth keeping: for each thing that a kernel was seen to do, a small one that does it.
#pragma once

#include <deque>
#include <memory>
#include <unordered_map>

#include "coverage/device_code.hpp"
#include "fuzzing/variation.hpp"

namespace warpcheck {

/// Its size is bounded by that of the code, however long the fuzzer runs. Not thread-safe.
class Pool {
 public:
  struct Entry {
    /// Never the same for two entries.
    std::uint64_t serial;
    std::shared_ptr<const Input> input;
    std::vector<protocol::NearMiss> misses;
    /// Of running it once, in warp instructions or their equal in time.
    std::uint64_t cost;
    /// The features for which no input is much cheaper.
    std::size_t owned = 0;
    /// Those of them that are pieces of code reached.
    std::vector<Counter> code;
    /// The cases made from it, and their cost.
    std::uint64_t children = 0;
    std::uint64_t spent = 0;
  };

  struct Choice {
    std::uint64_t serial;
    std::shared_ptr<const Input> parent;
    std::optional<protocol::NearMiss> miss;
  };

  explicit Pool(const DeviceCode& code) : cases_reaching_(code.no_counts()) {}

  /// Takes note of a case that passed, and gives its serial if it is kept.
  std::optional<std::uint64_t> offer(Input input, const Trace& trace,
                                     std::optional<std::uint64_t> parent = {});
  /// An input to vary, and perhaps a comparison to aim at. Nothing while the pool is empty.
  std::optional<Choice> choose(Random& random);

  /// By ascending serial.
  const std::vector<Entry>& entries() const { return entries_; }
  /// Whether any case that passed has.
  bool has_reached(Counter counter) const { return cases_reaching_[counter] > 0; }

 private:
  std::vector<std::uint64_t> features_of(const Trace& trace) const;
  Entry* find(std::uint64_t serial);
  Entry* owner_of(Counter counter);
  bool may_succeed(const Entry& parent, const Trace& trace, std::uint64_t cost) const;

  struct Owner {
    std::uint64_t serial;
    /// The least of any owner so far.
    std::uint64_t cost;
  };

  std::vector<Entry> entries_;
  std::unordered_map<std::uint64_t, Owner> owners_;
  Counts cases_reaching_;
  std::vector<Counter> reached_;
  /// Code that was newly reached, with the turns that its owner has left ahead of the others.
  std::deque<std::pair<Counter, int>> promising_;
  std::uint64_t serials_ = 0;
};

}  // namespace warpcheck
