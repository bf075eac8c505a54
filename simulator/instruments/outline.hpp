// A function's identity and the numbering of its counters, on which all processes agree.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "ptx/syntax.hpp"

namespace warpcheck::sim {

struct Outline {
  /// The counters that belong to one statement.
  struct Site {
    /// That of its basic block.
    std::uint32_t block = 0;
    bool leads_block = false;
    /// The first of two: the guard holds, or does not.
    std::optional<std::uint32_t> guard;
    /// The first of four. A comparison's operands are less, equal, greater or unordered; two
    /// predicates that are combined are 00, 01, 10 or 11.
    std::optional<std::uint32_t> outcomes;
  };

  Outline(const ptx::Function& function, const ptx::Body& body);

  std::uint64_t id = 0;
  /// Of the statements, whatever their labels and variables are called.
  std::uint64_t digest = 0;
  /// The names that it uses and does not declare, in order.
  std::vector<std::string_view> outside_names;
  std::uint32_t counters = 0;
  std::vector<Site> sites;
};

/// FNV-1a. Fingerprints are kept in files, so it must not depend on the standard library.
class Digest {
 public:
  Digest& operator<<(std::string_view bytes);
  Digest& operator<<(std::uint64_t number);
  std::uint64_t value() const { return value_; }

 private:
  std::uint64_t value_ = 0xcbf29ce484222325;
};

/// The type that a statement's last modifier names.
std::optional<ptx::Type> type_of(const ptx::Statement& statement);

}  // namespace warpcheck::sim
