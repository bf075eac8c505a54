// What only ptxas knows of a kernel.
#pragma once

#include <string>
#include <string_view>

namespace warpcheck::ptx {

struct Assembly {
  /// For each thread. 0 if ptxas refused the kernel.
  unsigned registers = 0;
  /// Then, what it said.
  std::string complaint;
};

struct AssemblyRequest {
  std::string_view text;
  std::string_view kernel;
  /// Such as "sm_90".
  std::string target;
  /// The text is one of several that are linked.
  bool is_part = false;
};

/// Runs ptxas, unless the file `answers` has its answer from any process. Throws `Error` if it
/// cannot be run.
Assembly assemble(const AssemblyRequest& request, const std::string& ptxas,
                  const std::string& answers);

}  // namespace warpcheck::ptx
