// What the simulator tells of device code when asked: what there is, what ran, and how it could be
// changed. Unasked, it adds no instruction to a kernel.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace warpcheck::protocol {

namespace variable {
/// "code" sends a `DeviceFunction` for all device code as it is loaded; "mutants" lists those too.
inline constexpr const char* survey = "WARPCHECK_SURVEY";
/// "counts" sends a `LaunchTrace` after each launch; "comparisons" also watches comparisons.
inline constexpr const char* probes = "WARPCHECK_PROBES";
/// A function's id, a colon, and the index of the mutant to run in its place.
inline constexpr const char* mutant = "WARPCHECK_MUTANT";
}  // namespace variable

/// Ties one of a function's counters to a line of source.
struct Mark {
  std::uint32_t counter = 0;
  /// An index into the function's files. An empty name stands for the PTX itself.
  std::uint32_t file = 0;
  std::uint32_t line = 0;
};

/// A kernel, or a function that kernels call.
struct DeviceFunction {
  /// The same in every process that loads this code.
  std::uint64_t id = 0;
  /// Of all that it can run and read. Line numbers, and code elsewhere, do not change it.
  std::uint64_t fingerprint = 0;
  std::uint32_t counters = 0;
  bool is_kernel = false;
  std::string name;
  std::vector<std::string> files;
  /// The functions that it names, and those that they name.
  std::vector<std::uint64_t> callees;
  /// Counters of threads. The first mark is where the function begins.
  std::vector<Mark> lines;
  /// The counter of the threads whose guard held; the next counts the others.
  std::vector<Mark> branches;
  /// The counter of the threads that reach each mutant, and what it changes.
  std::vector<Mark> mutants;
  std::vector<std::string> changes;
};

/// A counter that a launch left above zero.
struct Count {
  std::uint64_t function = 0;
  std::uint32_t counter = 0;
  std::uint64_t value = 0;
};

/// The nearest that the operands of a comparison came, in a launch where they never met.
struct NearMiss {
  std::uint64_t function = 0;
  /// That which equal operands would have set.
  std::uint32_t counter = 0;
  bool is_real = false;
  double left = 0;
  double right = 0;
};

struct LaunchTrace {
  std::uint64_t blocks = 0;
  std::uint64_t threads = 0;
  std::uint64_t instructions = 0;
  /// The first is the kernel's own.
  std::vector<Count> counts;
  std::vector<NearMiss> misses;
};

}  // namespace warpcheck::protocol
