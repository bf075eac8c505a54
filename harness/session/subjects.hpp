// Which subjects there are, and whether there is a GPU. Only workers find out.
#pragma once

#include <string>
#include <vector>

#include "session/modules.hpp"
#include "worker/messages.hpp"

namespace warpcheck {

/// Those that match any of the globs, or all. Throws InputError for a declaration that makes no
/// sense and for a glob that matches nothing, and CannotRun if there is no subject at all.
std::vector<SubjectInfo> find_subjects(const Modules& modules,
                                       const std::vector<std::string>& globs);

struct Gpu {
  std::string name;
  /// Empty if there is one.
  std::string why_none;
};

Gpu find_gpu();

}  // namespace warpcheck
