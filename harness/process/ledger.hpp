// What stands between the simulator's records and the verdict on one subject or program: the
// suppressions, and the models that the verdict rests on.
#pragma once

#include <mutex>
#include <set>

#include <warpcheck/protocol/channel.hpp>

#include "process/suppressions.hpp"

namespace warpcheck {

/// Several threads may share one.
class Ledger {
 public:
  explicit Ledger(const Options& options) : suppressions_(options) {}

  /// Looks up the lines of host code, takes out what is suppressed, and notes the models.
  void sift(std::vector<protocol::Record>& records);

  std::vector<std::string> modelled() const;
  void add_to(Result& result) const;

 private:
  Suppressions suppressions_;
  mutable std::mutex mutex_;
  std::set<std::string> modelled_;
  std::map<std::string, std::int64_t> suppressed_;
};

}  // namespace warpcheck
