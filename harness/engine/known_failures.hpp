// Tells a new fault from one that a check has reported already.
#pragma once

#include "engine/allowances.hpp"
#include "engine/investigate.hpp"

namespace warpcheck {

/// Of one kind, at one line of the source unless they are about the output, and explained alike.
bool are_alike(const Finding& a, const Finding& b);

/// Those that a case shows beside its effects on the output or, with none, all of its findings.
std::vector<Finding> causes_among(std::vector<Finding> findings);

/// A failure is new if one of its causes is unlike every known finding. One that has no line to go
/// by is also new if it does without something that the known one needs, such as beta or an update.
class KnownFailures {
 public:
  explicit KnownFailures(const Target& target) : target_(target), possible_(target) {}

  bool empty() const { return known_.empty(); }
  /// Of a failure as it is seen. It may run similar cases to tell.
  bool is_new(const Case& calls, const Trial& trial);
  /// `found` has been shrunk from `seen`, and diagnosed. False if it has turned out to be known.
  bool add(const Counterexample& found, const Case& seen);

 private:
  /// What a case has beyond the plainest: optional fields, and ways of handing it over.
  using Traits = std::set<std::string>;

  struct Known {
    Finding finding;
    Traits needs;
  };

  Traits traits_of(const Case& calls) const;
  /// With no traits given, they do not count.
  bool has_new_cause(const std::vector<Finding>& findings,
                     const std::optional<Traits>& traits) const;

  const Target& target_;
  Allowances possible_;
  std::vector<Known> known_;
  /// The contract calls that explain known findings.
  std::set<std::string> allowances_;
};

}  // namespace warpcheck
