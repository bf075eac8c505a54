// The parts of a report that its page draws.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <utility>
#include <vector>

namespace warpcheck {

struct Tally {
  std::int64_t passed = 0;
  std::int64_t failed = 0;

  Tally& operator+=(const Tally& other) {
    passed += other.passed;
    failed += other.failed;
    return *this;
  }
};

/// How the cases that ran have fared.
struct PassMaps {
  /// By n_var and n_eqn. Empty for an operation without blocks.
  std::map<std::pair<std::int64_t, std::int64_t>, Tally> shapes;
  /// What `sizes` counts, such as "n".
  std::string size_name;
  std::map<std::int64_t, Tally> sizes;
};

/// A failing call's matrix and vectors or, if they are large, the part round the worst entry.
struct Picture {
  /// In place of an entry that the matrix does not store.
  static constexpr const char* absent = ".";

  struct Vector {
    std::string name;
    std::vector<std::string> entries;
    /// The positions in `entries` of those that are wrong.
    std::vector<std::int64_t> wrong;
  };

  /// Of the whole matrix, and of one block.
  std::int64_t height = 0;
  std::int64_t width = 0;
  std::int64_t n_var = 1;
  std::int64_t n_eqn = 1;
  /// Those that are shown, and their entries.
  std::vector<std::int64_t> rows;
  std::vector<std::int64_t> columns;
  std::vector<std::vector<std::string>> entries;
  /// With an entry for each column shown, and for each row.
  std::vector<Vector> above;
  std::vector<Vector> beside;
};

}  // namespace warpcheck
