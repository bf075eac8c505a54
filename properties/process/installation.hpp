// Where warpcheck's own files are. A build tree and an installed prefix have one layout.
#pragma once

#include <filesystem>
#include <stdexcept>
#include <string>

namespace warpcheck {

/// Something that is needed is missing: exit status 3.
class CannotRun : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

namespace installation {

std::filesystem::path this_program();
/// $WARPCHECK_PREFIX, else the folder above this program's if the simulator is there, else the
/// prefix that this program was linked against. The command `warpcheck` knows of no such prefix.
std::filesystem::path prefix();
/// A file of lib/warpcheck/.
std::filesystem::path module(const std::string& file_name);
/// The shared CUDA runtime that this program is linked to.
std::filesystem::path real_runtime();
/// $CUDACXX, else that of the runtime's toolkit, else that of PATH.
std::string nvcc();

}  // namespace installation
}  // namespace warpcheck
