#pragma once

#include <filesystem>
#include <string>

namespace warpcheck {

struct KeepOptions {
  std::string failure;
  std::string name;
  std::string url;
  std::string note;
  std::string into = "cases";
  bool known_failure = false;
};

/// Saves the failure as INTO/NAME/case.json and returns that path. A different case of the same
/// name is never replaced. Throws InputError.
std::filesystem::path keep(const KeepOptions& options);

}  // namespace warpcheck
