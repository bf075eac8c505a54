// Which subjects there are, and whether there is a GPU. Only workers find out.
#pragma once

#include <string>
#include <vector>

#include "session/modules.hpp"
#include "worker/messages.hpp"

namespace warpcheck {

/// Those that `options.subjects` names, or all, each with its operation and its own mathematics,
/// which must not outlive this thread. Throws InputError for a declaration that makes no
/// sense and for a glob that matches nothing, and CannotRun if there is no subject at all.
std::vector<SubjectInfo> find_subjects(const Modules& modules, const Options& options);

/// Theirs, and the built-in ones.
Operations operations_of(const std::vector<SubjectInfo>& subjects);

struct Gpu {
  std::string name;
  /// Empty if there is one.
  std::string why_none;
};

Gpu find_gpu();

}  // namespace warpcheck
