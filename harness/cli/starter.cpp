#include "cli/starter.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "formats/input_error.hpp"
#include "process/installation.hpp"
#include "text/join.hpp"

namespace warpcheck {

namespace fs = std::filesystem;

std::vector<fs::path> starters() {
  const fs::path folder = installation::prefix() / "share/warpcheck/starters";
  std::vector<fs::path> files;
  std::error_code absent;
  for (const auto& entry : fs::directory_iterator(folder, absent)) {
    if (entry.path().extension() == ".cu") files.push_back(entry.path());
  }
  if (files.empty()) throw CannotRun(installation::missing(folder));
  std::ranges::sort(files);
  return files;
}

fs::path write_starter(const std::string& operation, fs::path file) {
  const std::vector<fs::path> files = starters();
  std::vector<std::string> names;
  names.reserve(files.size());
  for (const fs::path& starter : files) names.push_back(starter.stem());
  const auto name = std::ranges::find(names, operation);
  if (name == names.end()) {
    const std::string cause =
        operation.empty() ? "name a starter" : "there is no starter for \"" + operation + '"';
    throw InputError(fmt::format("{}; there are: {}", cause, join(names, ", ")));
  }

  if (file.empty()) file = "my_" + operation + ".cu";
  if (file.extension() != ".cu") {
    throw InputError(file.string() + ": the name must end in .cu, for nvcc to compile it as CUDA");
  }
  if (fs::exists(fs::symlink_status(file))) {
    throw InputError(file.string() + " exists; name another file, or remove it first");
  }
  try {
    if (file.has_parent_path()) fs::create_directories(file.parent_path());
    fs::copy_file(files.at(name - names.begin()), file);
    // A prefix may be read-only.
    fs::permissions(file, fs::perms::owner_write, fs::perm_options::add);
  } catch (const fs::filesystem_error& error) {
    throw InputError(fmt::format("cannot write {}: {}", file.string(), error.code().message()));
  }
  return file;
}

}  // namespace warpcheck
