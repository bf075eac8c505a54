// Saved cases. docs/case-files.md describes the format.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "model/case.hpp"
#include "model/operation.hpp"

namespace warpcheck {

struct SavedCase {
  const Operation* operation;
  Case calls;
};

struct CaseFile {
  static constexpr int format = 1;

  std::string name;
  std::string url;
  std::string note;
  /// Where it was found: the subject, its types, and what it showed.
  std::string subject;
  Scalar value_type = Scalar::f64;
  Scalar index_type = Scalar::i32;
  std::vector<Kind> findings;
  /// Its CTest test passes while the case fails.
  bool known_failure = false;
  /// What the fault does on hardware is undefined, so no test asks for it there.
  bool simulator_only = false;
  std::vector<SavedCase> cases;
};

/// Both throw an InputError that names `source` or the file, the field and the cause.
CaseFile parse_case_file(std::string_view text, const std::string& source);
CaseFile read_case_file(const std::filesystem::path& file);

/// Parsing it gives every number back, to the bit.
std::string to_text(const CaseFile& file);

}  // namespace warpcheck
