// What the simulator found, as a value. Its text is made last, by `describe`.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace warpcheck::protocol {

enum class Kind : std::uint8_t {
  memory_kind,
  out_of_bounds,
  misaligned,
  use_after_free,
  uninitialized,
  data_race,
  stream_race,
  bad_sync,
  cuda_error,
  hang,
  misuse,
  non_finite,
  leak,
  unchecked,
};

/// The word of the reports, such as "out-of-bounds".
std::string_view name_of(Kind kind);

/// With no file, a line of the PTX.
struct SourceLine {
  std::string file;
  std::uint64_t line = 0;
  /// Its bare name, where it is known.
  std::string function{};
};

struct MemoryPlace {
  /// The program's name for the array or variable, if it has one.
  std::string array;
  /// In bytes from its start. None for an address that belongs to nothing.
  std::optional<std::int64_t> offset;
  /// For people: "shared array tile (128 bytes)".
  std::string region;
};

using Coordinates = std::array<std::uint32_t, 3>;

/// Where a thread of a kernel is.
struct DeviceSite {
  /// What it does there, if the finding has several sites: "write", or "waiting at a barrier".
  std::string action;
  /// The line, then those of the calls that lead to it, up to the kernel's own. Never empty.
  std::vector<SourceLine> stack;
  Coordinates block{};
  Coordinates thread{};
  /// Unless 0, the thread is the first of that many.
  std::uint64_t threads = 0;
};

/// Where host code is.
struct HostSite {
  /// The program or library.
  std::string object;
  /// Into that file, the innermost frame first.
  std::vector<std::uint64_t> offsets;
  std::string function;
  /// For whoever reads the finding to look up: the line, then those of the calls that lead to it.
  std::vector<SourceLine> stack;
};

/// One of the processes that share a channel.
struct Process {
  std::int32_t id = 0;
  std::string command;
};

struct Finding {
  Kind kind{};
  /// What happened, without where in the code. It may have several lines.
  std::string what;
  std::optional<MemoryPlace> memory;
  std::string kernel;
  std::vector<DeviceSite> sites;
  /// The one of `sites` to look at first.
  std::uint32_t blamed = 0;
  std::optional<HostSite> host;
  /// The routine of a modelled library that it is about, which `host` called.
  std::string routine;
  Process process;
  /// It is an undefined value that was only moved, as padding is.
  bool is_copy = false;
};

/// A header of Kokkos, whose kernels are the frame for the user's functors.
bool is_of_kokkos(std::string_view file);

std::string describe(const SourceLine& source);
/// "offset 4 of shared array tile (128 bytes)".
std::string describe(const MemoryPlace& place);
/// The whole message, which stands on its own.
std::string describe(const Finding& finding);

}  // namespace warpcheck::protocol
