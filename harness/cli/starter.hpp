// The command `new`. A starter is a file of the prefix, named after its operation.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace warpcheck {

/// By name. Throws CannotRun if the prefix has none.
std::vector<std::filesystem::path> starters();

/// Copies the operation's starter to `file`, by default my_OPERATION.cu, and returns that path.
/// Nothing is ever replaced. Throws InputError.
std::filesystem::path write_starter(const std::string& operation, std::filesystem::path file);

}  // namespace warpcheck
