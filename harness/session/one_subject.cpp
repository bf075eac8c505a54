// `check` and `replay` for a subject that the program holds in a variable.

#include <warpcheck/check.hpp>
#include <warpcheck/subject.hpp>

#include "formats/input_error.hpp"
#include "worker/registry.hpp"

namespace warpcheck {
namespace {

Options only(const Subject& subject, Options options) {
  const auto& declared = *static_cast<const DeclaredSubject*>(subject.definition());
  if (!declared.ahead_of_main) {
    throw InputError("workers cannot see " + declared.name + "; declare it at namespace scope");
  }
  std::string glob;
  for (const char c : declared.name) {
    if (std::string_view("*?[\\").find(c) != std::string::npos) glob += '\\';
    glob += c;
  }
  options.files.clear();
  options.subjects = {glob};
  return options;
}

}  // namespace

Report check(const Subject& subject, const Options& options) {
  return check(only(subject, options));
}

Report replay(const Subject& subject, const std::string& case_file, const Options& options) {
  return replay(case_file, only(subject, options));
}

}  // namespace warpcheck
