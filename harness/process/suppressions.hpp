// Findings that a project has chosen to live with. docs/existing-tests.md gives the form of an
// entry.
#pragma once

#include <string>
#include <vector>

#include <warpcheck/check.hpp>
#include <warpcheck/protocol/finding.hpp>

namespace warpcheck {

class Suppressions {
 public:
  /// Reads the files that the options name. Throws InputError.
  explicit Suppressions(const Options& options);

  /// The first entry that matches, or null. The finding's host lines have been looked up.
  const std::string* entry_matching(const protocol::Finding& finding) const;

  /// The narrowest entry that would match.
  static std::string entry_for(const protocol::Finding& finding);

 private:
  /// Frames that follow each other in a stack, from the inside out.
  struct Place {
    bool is_innermost = false;
    std::vector<std::string> frames;
  };

  struct Entry {
    std::string text;
    std::string kind;
    std::vector<Place> places;
  };

  void add(const std::string& line, const std::string& where);

  std::vector<Entry> entries_;
};

}  // namespace warpcheck
