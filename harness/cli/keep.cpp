#include "cli/keep.hpp"

#include <fmt/core.h>

#include "cases/case_file.hpp"
#include "cases/files.hpp"
#include "formats/input_error.hpp"

namespace warpcheck {

std::filesystem::path keep(const KeepOptions& options) {
  if (options.name.empty() || file_stem(options.name) != options.name) {
    throw InputError(
        fmt::format("--name is \"{}\", but a name is up to 100 letters, digits, '_' and '-', and "
                    "does not begin with '-'",
                    options.name));
  }
  CaseFile file = read_case_file(options.failure, built_in_operations(), UnknownOperations::kept);
  file.name = options.name;
  file.known_failure = options.known_failure;
  if (!options.url.empty()) file.url = options.url;
  if (!options.note.empty()) file.note = options.note;

  std::filesystem::path kept = std::filesystem::path(options.into) / options.name / "case.json";
  const std::string text = to_text(file);
  if (std::filesystem::exists(kept) && text_of(kept) != text) {
    throw InputError(kept.string() +
                     " exists, and differs; choose another name, or remove it first");
  }
  write_atomically(kept, text);
  return kept;
}

}  // namespace warpcheck
