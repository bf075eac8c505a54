// What stands between the simulator's records and the verdict on one subject or program: the
// suppressions, and the models that the verdict rests on.
#pragma once

#include <mutex>
#include <set>

#include <warpcheck/protocol/channel.hpp>

#include <memory>
#include "process/suppressions.hpp"

namespace warpcheck {

/// Several threads may share one.
class Ledger {
 public:
  /// Files of suppressions are read once, as one may be a pipe.
  explicit Ledger(std::shared_ptr<const Suppressions> suppressions)
      : suppressions_(std::move(suppressions)) {}

  const std::shared_ptr<const Suppressions>& suppressions() const { return suppressions_; }

  /// Looks up the lines of host code, takes out what is suppressed, and notes the models.
  void sift(std::vector<protocol::Record>& records);

  std::vector<std::string> modelled() const;
  void add_to(Result& result) const;

 private:
  std::shared_ptr<const Suppressions> suppressions_;
  mutable std::mutex mutex_;
  std::set<std::string> modelled_;
  std::map<std::string, std::int64_t> suppressed_;
};

}  // namespace warpcheck
