// What the simulator tells whoever started the program.
//
// The starter preloads the simulator and names a file, the channel. The simulator appends one
// record a line, each with a single write, so what it said outlives a crash, and the processes of
// one program can share a channel.
#pragma once

#include <map>
#include <string>
#include <string_view>

namespace warpcheck::protocol {

inline constexpr int version = 1;

/// The environment variables that the simulator reads.
namespace variable {
/// Path of the channel. Without one, records go to standard error.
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
/// "1" keeps the interpreter from using AVX2, as on a processor that lacks it.
inline constexpr const char* portable = "WARPCHECK_PORTABLE";
/// The name of an array, and an offset in bytes. If both are set, `store` records are sent.
inline constexpr const char* watched_array = "WARPCHECK_WATCHED_ARRAY";
inline constexpr const char* watched_offset = "WARPCHECK_WATCHED_OFFSET";
}  // namespace variable

/// The types of record. A reader skips the types and fields that it does not know.
namespace record {
/// First from every process, as the simulator is loaded. Fields: version, device.
inline constexpr std::string_view hello = "hello";
/// The process has made its first call to the runtime.
inline constexpr std::string_view active = "active";
/// Fields: kind, message and, where known, kernel, file, line. The message stands on its own, and
/// may have several lines. Repeats are folded: only the first is sent.
inline constexpr std::string_view finding = "finding";
/// Like a finding, but fails nothing.
inline constexpr std::string_view warning = "warning";
/// Where a case first made a NaN from operands that were not NaN. Fields: message, file, line.
inline constexpr std::string_view first_nan = "first-nan";
/// A line has stored to global memory. Sent once a case for each line and array, and once more if
/// it stores to the watched byte. Fields: kernel, file, line, array (empty if unnamed), watched (0
/// or 1).
inline constexpr std::string_view store = "store";
/// The program needs what the simulator lacks, and ends with `cannot_run_status`. Fields: message.
inline constexpr std::string_view unsupported = "unsupported";
}  // namespace record

inline constexpr int cannot_run_status = 3;

/// In a message, what comes before PROGRAM+0xOFFSET.
inline constexpr std::string_view host_place = "\n  in host code at ";

struct Record {
  std::string type;
  std::map<std::string, std::string, std::less<>> fields;

  /// Empty if the record has no such field.
  std::string operator[](std::string_view name) const {
    const auto field = fields.find(name);
    return field == fields.end() ? std::string() : field->second;
  }
};

/// The type, then a tab and name=value for each field, then a newline.
inline std::string encode(const Record& record) {
  std::string line = record.type;
  for (const auto& [name, value] : record.fields) {
    line.append("\t").append(name).append("=");
    for (const char c : value) {
      if (c == '\\' || c == '\t' || c == '\n') line += '\\';
      line += c == '\t' ? 't' : c == '\n' ? 'n' : c;
    }
  }
  return line + '\n';
}

/// Reads one line, without its newline.
inline Record decode(std::string_view line) {
  Record record{std::string(line.substr(0, line.find('\t'))), {}};
  for (auto tab = line.find('\t'); tab != std::string_view::npos; tab = line.find('\t')) {
    line.remove_prefix(tab + 1);
    const std::string_view field = line.substr(0, line.find('\t'));
    const auto equals = field.find('=');
    if (equals == std::string_view::npos) continue;
    std::string& value = record.fields[std::string(field.substr(0, equals))];
    for (auto i = equals + 1; i < field.size(); ++i) {
      const bool escaped = field[i] == '\\' && i + 1 < field.size();
      const char c = field[escaped ? ++i : i];
      value += escaped && c == 't' ? '\t' : escaped && c == 'n' ? '\n' : c;
    }
  }
  return record;
}

}  // namespace warpcheck::protocol
