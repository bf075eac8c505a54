// Counterexample as the report shows it, and as it is saved.
#pragma once

#include "cases/case_file.hpp"
#include "engine/investigate.hpp"

namespace warpcheck {

/// Each call's input, then the expected and the actual outcome of the one that failed.
std::vector<std::string> describe(const Target& target, const Case& calls, const Trial& trial);

/// Without a case file yet.
Failure to_failure(const Target& target, const Counterexample& counterexample);

/// Prints it now. The end of the result then prints only the rest.
void log_failure(const Target& target, const Failure& failure);

/// For input that the user has chosen, all of which must be judged. `reason` is why a whole case
/// was not.
void withhold_pass_unless_judged(Result& result, const std::string& reason);

/// Every array's kind of memory is spelled out, so that it means the same under another contract.
CaseFile to_case_file(const Target& target, Case calls, const std::set<Kind>& kinds);

/// The flags that can change the verdict on a given case.
std::vector<std::string> judging_flags(const Options& options);

std::string replay_command(const Target& target, const std::string& case_file, bool name_subject);

}  // namespace warpcheck
