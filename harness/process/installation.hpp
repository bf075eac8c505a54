// Where warpcheck's own files are. A build tree and an installed prefix have one layout.
#pragma once

#include <filesystem>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace warpcheck {

/// Something that is needed is missing: exit status 3.
class CannotRun : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

namespace installation {

/// As the first argument, it gives a program with a main of its own warpcheck's command line.
inline constexpr std::string_view command_line_switch = "--warpcheck";

std::filesystem::path this_program();
/// The words that start this program's warpcheck commands: with the switch, until main proves to
/// be the command line.
std::vector<std::string>& invocation();
/// Those words, quoted for a shell, before `arguments`.
std::string command(std::string_view arguments);
/// $WARPCHECK_PREFIX, else the folder above this program's if the simulator is there, else the
/// prefix that this program was linked against. The command `warpcheck` knows of no such prefix.
std::filesystem::path prefix();
/// A file of lib/warpcheck/.
std::filesystem::path module(const std::string& file_name);
/// What to say of a file of the prefix that is not there.
std::string missing(const std::filesystem::path& file);
/// The shared CUDA runtime that this program is linked to.
std::filesystem::path real_runtime();
/// $CUDACXX unless it is clang, else that of the runtime's toolkit, else that of PATH.
std::string nvcc();

}  // namespace installation
}  // namespace warpcheck
