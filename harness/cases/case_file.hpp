// Saved cases. docs/case-files.md describes the format.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "model/case.hpp"
#include "model/operation.hpp"

namespace warpcheck {

struct SavedCase {
  Case calls;
  /// In the place of the calls, if their operation is not known: the case as it stands in the file.
  std::string unread{};

  bool is_of(const Operation& operation) const {
    return !calls.empty() && &calls[0].problem.operation() == &operation;
  }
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
  /// The mathematics is the subject's, so `export` needs its source.
  bool own_reference = false;
  /// For `export`: the contract's `storage()`, and the height of its slices.
  Features storage{};
  int64_t slice_height = 0;
  std::vector<SavedCase> cases;
};

enum class UnknownOperations { refused, kept };

/// Both throw an InputError that names `source` or the file, the field and the cause. The
/// operations must outlive the cases.
CaseFile parse_case_file(std::string_view text, const std::string& source,
                         const Operations& operations = built_in_operations(),
                         UnknownOperations unknown = UnknownOperations::refused);
CaseFile read_case_file(const std::filesystem::path& file,
                        const Operations& operations = built_in_operations(),
                        UnknownOperations unknown = UnknownOperations::refused);

/// Parsing it gives every number back, to the bit.
std::string to_text(const CaseFile& file);

}  // namespace warpcheck
