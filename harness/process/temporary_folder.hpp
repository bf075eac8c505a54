#pragma once

#include <filesystem>

namespace warpcheck {

/// A new folder, which is removed with all that it holds.
class TemporaryFolder {
 public:
  /// Throws CannotRun.
  TemporaryFolder();
  ~TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

}  // namespace warpcheck
