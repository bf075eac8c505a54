// What the simulator tells whoever started the program.
//
// The starter preloads the simulator and names a file, the channel. The simulator appends each
// record with a single write, so what it said outlives a crash, and the processes of one program
// can share a channel.
#pragma once

#include <stdexcept>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include <warpcheck/protocol/coverage.hpp>
#include <warpcheck/protocol/finding.hpp>

namespace warpcheck::protocol {

/// The environment variables that the simulator reads.
namespace variable {
/// Path of the channel. Without one, findings and warnings go to standard error, as text.
inline constexpr const char* channel = "WARPCHECK_CHANNEL";
/// "sim", the default, executes PTX; "gpu" forwards to the real runtime.
inline constexpr const char* device = "WARPCHECK_DEVICE";
/// Path of the real libcudart, for "gpu".
inline constexpr const char* real_runtime = "WARPCHECK_REAL_RUNTIME";
/// "1" makes two unordered writes of one value a finding.
inline constexpr const char* strict = "WARPCHECK_STRICT";
/// Seed of the schedule.
inline constexpr const char* seed = "WARPCHECK_SEED";
/// Warp instructions that one launch may execute before it is a hang.
inline constexpr const char* instruction_budget = "WARPCHECK_INSTRUCTION_BUDGET";
/// Bytes of memory that the simulated card has.
inline constexpr const char* memory_limit = "WARPCHECK_MEMORY_LIMIT";
/// How many the simulated card has.
inline constexpr const char* multiprocessors = "WARPCHECK_MULTIPROCESSORS";
/// Of a program with PTX for several targets, run the newest up to this one, such as 121, or else
/// the oldest. By default it is the card's own.
inline constexpr const char* target = "WARPCHECK_TARGET";
/// Path of ptxas, which knows how many registers a kernel needs.
inline constexpr const char* ptxas = "WARPCHECK_PTXAS";
/// Path of a file in which processes share its answers.
inline constexpr const char* ptxas_answers = "WARPCHECK_PTXAS_ANSWERS";
/// "1" keeps the interpreter from using AVX2, as on a processor that lacks it.
inline constexpr const char* portable = "WARPCHECK_PORTABLE";
/// The name of an array, and an offset in bytes. If both are set, `Store` records are sent.
inline constexpr const char* watched_array = "WARPCHECK_WATCHED_ARRAY";
inline constexpr const char* watched_offset = "WARPCHECK_WATCHED_OFFSET";
}  // namespace variable

/// First from every process, as the simulator is loaded.
struct Hello {};

/// The process has made its first call to the runtime.
struct Active {
  std::int32_t process = 0;
};

/// Like a finding, but fails nothing.
struct Warning : Finding {};

/// Where a case first made a NaN from operands that were not NaN.
struct FirstNan : Finding {};

/// A line has stored to global memory. Sent once a case for each line and array, and once more if
/// it stores to the watched byte.
struct Store {
  SourceLine source;
  /// Empty if it has no name.
  std::string array;
  bool watched = false;
};

/// The case has launched a kernel whose code for the program's newest target is different.
struct NewerCode {
  unsigned target = 0;
};

/// A routine of this library has been computed by its model. Sent once a case.
struct Modelled {
  std::string library;
};

/// A kernel has failed, so the program's later work was not done.
struct CutShort {
  std::string reason;
};

/// The program needs what the simulator lacks, and ends with `cannot_run_status`.
struct Unsupported {
  std::string message;
  Process process;
};

inline constexpr int cannot_run_status = 3;

/// Repeats of a finding or a warning are folded: only the first is sent.
using Record = std::variant<Hello, Active, Finding, Warning, FirstNan, Store, NewerCode, Modelled,
                            CutShort, Unsupported, DeviceFunction, LaunchTrace>;

std::string encode(const Record& record);

/// The bytes come from another version of the simulator.
struct ForeignVersion : std::runtime_error {
  ForeignVersion() : std::runtime_error("belongs to another version of warpcheck") {}
};

/// Takes the whole records off the front of `bytes`. Throws ForeignVersion.
std::vector<Record> decode(std::string_view& bytes);

/// Those of one type.
template <class Type>
std::vector<Type> records_of(const std::vector<Record>& records) {
  std::vector<Type> found;
  for (const Record& record : records) {
    if (const Type* const wanted = std::get_if<Type>(&record)) found.push_back(*wanted);
  }
  return found;
}

}  // namespace warpcheck::protocol
