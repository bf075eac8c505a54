// What the simulator tells of device code when asked: what there is, what ran, and how it could be
// changed. Unasked, it adds no instruction to a kernel.
#pragma once

#include <charconv>
#include <cstdint>
#include <string>
#include <vector>

#include <warpcheck/protocol/channel.hpp>

namespace warpcheck::protocol {

namespace variable {
/// "code" sends a `function` record for all device code as it is loaded; "mutants" lists those too.
inline constexpr const char* survey = "WARPCHECK_SURVEY";
/// "counts" sends a `launch` record after each launch; "comparisons" also watches comparisons.
inline constexpr const char* probes = "WARPCHECK_PROBES";
/// A function's id, a colon, and the index of the mutant to run in its place.
inline constexpr const char* mutant = "WARPCHECK_MUTANT";
}  // namespace variable

namespace record {
inline constexpr std::string_view function = "function";
inline constexpr std::string_view launch = "launch";
}  // namespace record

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

namespace detail {

/// Numbers end with a space and texts with a newline. A list follows its length.
struct Packer {
  std::string text;

  template <class... T>
  void operator()(T&... values) {
    (put(values), ...);
  }
  void put(std::string& value) { text.append(value).push_back('\n'); }
  void put(bool& value) { text += value ? "1 " : "0 "; }
  template <class T>
  void put(std::vector<T>& values) {
    std::size_t size = values.size();
    put(size);
    for (T& value : values) put(value);
  }
  template <class T>
  void put(T& value) {
    if constexpr (std::is_arithmetic_v<T>) {
      char digits[32];
      text.append(digits, std::to_chars(digits, digits + sizeof digits, value).ptr).push_back(' ');
    } else {
      visit(*this, value);
    }
  }
};

/// What is missing reads as zero.
struct Unpacker {
  std::string_view rest;

  template <class... T>
  void operator()(T&... values) {
    (get(values), ...);
  }
  std::string_view until(char end) {
    const std::string_view piece = rest.substr(0, rest.find(end));
    rest.remove_prefix(std::min(rest.size(), piece.size() + 1));
    return piece;
  }
  void get(std::string& value) { value = until('\n'); }
  void get(bool& value) { value = until(' ') == "1"; }
  template <class T>
  void get(std::vector<T>& values) {
    std::size_t size = 0;
    get(size);
    values.resize(std::min(size, rest.size()));
    for (T& value : values) get(value);
  }
  template <class T>
  void get(T& value) {
    if constexpr (std::is_arithmetic_v<T>) {
      const std::string_view digits = until(' ');
      std::from_chars(digits.data(), digits.data() + digits.size(), value);
    } else {
      visit(*this, value);
    }
  }
};

}  // namespace detail

void visit(auto& v, Mark& m) { v(m.counter, m.file, m.line); }
void visit(auto& v, Count& m) { v(m.function, m.counter, m.value); }
void visit(auto& v, NearMiss& m) { v(m.function, m.counter, m.is_real, m.left, m.right); }
void visit(auto& v, LaunchTrace& m) { v(m.blocks, m.threads, m.instructions, m.counts, m.misses); }
void visit(auto& v, DeviceFunction& m) {
  v(m.id, m.fingerprint, m.counters, m.is_kernel, m.name, m.files, m.callees, m.lines, m.branches,
    m.mutants, m.changes);
}

/// Both types of record have the one field "data".
template <class Content>
Record to_record(std::string_view type, Content content) {
  detail::Packer packer;
  packer.put(content);
  return {std::string(type), {{"data", std::move(packer.text)}}};
}

template <class Content>
Content content_of(const Record& record) {
  const std::string data = record["data"];
  Content content;
  detail::Unpacker{data}.get(content);
  return content;
}

}  // namespace warpcheck::protocol
