// What a check found. The terminal and the report files show the same.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <map>
#include <warpcheck/drawings.hpp>
#include <warpcheck/measures.hpp>

namespace warpcheck {

enum class Kind {
  wrong_value,
  misrouted,
  non_finite,
  unwritten_output,
  input_modified,
  refused,
  not_refused,
  memory_kind,
  out_of_bounds,
  misaligned,
  use_after_free,
  uninitialized,
  data_race,
  stream_race,
  bad_sync,
  cuda_error,
  crash,
  hang,
  misuse,
};

enum class Device { sim, gpu };
enum class Verdict { pass, fail, not_run };

/// The words of the report, such as "wrong-value".
std::string_view name_of(Kind kind);
std::string_view name_of(Device device);
std::string_view name_of(Verdict verdict);
std::optional<Kind> kind_named(std::string_view name);

struct Finding {
  Kind kind;
  std::string message;
  /// The place in a kernel's source, where the simulator knows it.
  std::string file;
  int line = 0;

  // The rest is empty where it is not known, or does not apply.
  /// The array or variable that it is about, and where in it: in elements, and in bytes.
  std::string array{};
  std::optional<std::int64_t> index{};
  std::optional<std::int64_t> offset{};
  /// The kernel, and the thread that is at `file` and `line`.
  std::string kernel{};
  std::optional<std::array<std::uint32_t, 3>> block{};
  std::optional<std::array<std::uint32_t, 3>> thread{};
  /// The contract call under which it would be no fault, such as "rounds_to<float>()".
  std::string explained_by{};
  /// The routine of cuSPARSE or cuBLAS whose call, at `file` and `line`, it is about.
  std::string routine{};
  /// The entry of a suppressions file that would suppress it.
  std::string suppression{};
  /// Under `run`: how many more kernels or processes have it at the same lines.
  std::int64_t repeats = 0;
};

/// One case that fails, with every kind of finding that it shows.
struct Failure {
  std::vector<Finding> findings;
  /// The input, then the expected and the actual result, in lines for people.
  std::vector<std::string> description;
  /// The end of what the subject printed.
  std::string output;
  /// Relative to the report's folder, unless it was given to `replay`. Empty if it could not be
  /// saved.
  std::string case_file;
  std::string replay_command;
  /// It was seen, but did not repeat.
  bool intermittent = false;
  std::optional<Picture> picture;
};

/// One subject on one device.
struct Result {
  std::string subject;
  std::string operation;
  Device device = Device::sim;
  Verdict verdict = Verdict::not_run;
  std::int64_t cases = 0;
  std::vector<Failure> failures;
  /// Which block shapes or sizes fail.
  std::string failure_map;
  /// Why it was not run, or not to the end.
  std::string reason;
  /// It should have run and could not, which makes the exit status 3.
  bool blocked = false;
  std::vector<std::string> contract;
  std::vector<std::string> warnings;
  std::vector<std::string> notes;
  /// Of the kernels that it launches, from `mutate`.
  std::optional<MutationScore> mutation;
  std::optional<ShardProgress> progress;
  PassMaps maps;
  /// Of `run`: how the program itself ended, as a shell gives it.
  int program_status = 0;
  Unjudged unjudged{};
  /// The libraries, such as "cuSPARSE", whose models ran in their place. It says nothing of those.
  std::vector<std::string> modelled{};
  /// How many findings and warnings each entry has suppressed.
  std::map<std::string, std::int64_t> suppressed{};

  bool shows(Kind kind) const;
};

namespace exit_status {
inline constexpr int passed = 0;
inline constexpr int finding = 1;
inline constexpr int bad_input = 2;
inline constexpr int could_not_run = 3;
}  // namespace exit_status

struct Report {
  std::vector<Result> results;
  /// The card's name, if one was used.
  std::string gpu;
  /// Why no card was used, if one was looked for.
  std::string no_gpu;
  std::uint64_t seed = 0;
  /// False while the run goes on, and after an interrupt.
  bool complete = false;
  /// The command, with those of its flags on which all shards must agree.
  std::string task;
  Shard shard;
  std::optional<CoverageSummary> coverage;
  /// Each mutant counts once, and is killed if any subject killed it.
  std::optional<MutationScore> mutation;
  /// Of a shard that simulates: a fingerprint of all kernels, on which the shards must agree too.
  std::string kernels;

  int exit_status() const;
};

}  // namespace warpcheck
