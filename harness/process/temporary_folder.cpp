#include "process/temporary_folder.hpp"

#include <cstdlib>

#include "process/installation.hpp"

namespace warpcheck {

TemporaryFolder::TemporaryFolder() {
  std::string folder = std::filesystem::temp_directory_path() / "warpcheck-XXXXXX";
  if (::mkdtemp(folder.data()) == nullptr) throw CannotRun("cannot make the folder " + folder);
  path_ = folder;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

}  // namespace warpcheck
