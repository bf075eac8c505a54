// From the files that the user names to modules that a worker can load.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include <warpcheck/check.hpp>

#include "process/temporary_folder.hpp"

namespace warpcheck {

/// Sources are compiled and linked together, into a folder that goes with this object.
class Modules {
 public:
  /// Throws InputError if they do not compile; the compiler's own words are on standard error.
  explicit Modules(const Options& options);

  /// Empty for the subjects that are linked into this program.
  const std::vector<std::string>& paths() const { return paths_; }
  /// Says for which target there should be code and is none, and why. Empty if there is all.
  const std::string& missing_target() const { return missing_target_; }

 private:
  void compile(const std::vector<std::string>& sources, const std::vector<std::string>& flags);

  std::optional<TemporaryFolder> folder_;
  std::vector<std::string> paths_;
  std::string missing_target_;
};

}  // namespace warpcheck
