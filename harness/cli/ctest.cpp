#include "cli/ctest.hpp"

#include <fmt/core.h>

#include <cstdlib>
#include <iostream>

#include "cases/case_file.hpp"
#include "cases/files.hpp"
#include "engine/prepare.hpp"
#include "formats/input_error.hpp"
#include "process/installation.hpp"
#include "session/subjects.hpp"
#include "text/join.hpp"
#include "worker/registry.hpp"

namespace warpcheck {

namespace fs = std::filesystem;

namespace {

constexpr int skipped_status = 77;

bool switched_on(const char* variable) {
  const char* const value = std::getenv(variable);
  return value != nullptr && *value != '\0' && std::string_view(value) != "0";
}

/// A bracket argument, in which CMake expands nothing.
std::string bracketed(const std::string& text) {
  std::string fence;
  while ((text + "]").find("]" + fence + "]") != std::string::npos) fence += '=';
  return fmt::format("[{0}[{1}]{0}]", fence, text);
}

std::vector<fs::path> case_files_in(const std::vector<std::string>& paths) {
  std::vector<fs::path> files;
  for (const std::string& path : paths) {
    if (!fs::is_directory(path)) {
      files.emplace_back(path);
      continue;
    }
    for (const auto& entry :
         fs::recursive_directory_iterator(path, fs::directory_options::follow_directory_symlink)) {
      const fs::path suffix = entry.path().extension();
      if (suffix == ".json" || suffix == ".JSON") files.push_back(entry.path());
    }
  }
  std::ranges::sort(files);
  return files;
}

/// The subject that the file names, if there is one; else all that cover any of its cases.
std::vector<SubjectInfo> subjects_for(const CaseFile& file, std::vector<SubjectInfo> subjects) {
  const auto named = std::ranges::find(subjects, file.subject, &SubjectInfo::name);
  if (named != subjects.end()) return {*named};
  std::erase_if(subjects, [&](const SubjectInfo& subject) {
    return std::ranges::none_of(file.cases, [&](const SavedCase& saved) {
      return saved.is_of(*subject.operation) &&
             prepare(fitted(saved.calls, subject.contract), subject.contract).index() == 0;
    });
  });
  return subjects;
}

class Script {
 public:
  Script(std::string prefix, const Options& options)
      : prefix_(std::move(prefix)), options_(options) {}

  void add_subject(const SubjectInfo& subject, const std::string& case_name = "",
                   const fs::path& case_file = {}, bool simulator_only = false) {
    for (const std::string device : {"sim", "gpu"}) {
      if (device == "sim" ? subject.contract.has("needs_gpu")
                          : simulator_only && !subject.contract.has("needs_gpu"))
        continue;
      const std::string name =
          fmt::format("{}{}.{}", case_name.empty() ? "" : case_name + ".", subject.name, device);
      add(name, case_file.empty() ? device : device + ";regression", case_file,
          {"--subject=" + subject.name, "--device=" + device});
    }
  }

  /// A file that is malformed, or that no subject takes, still gets a test, which says so and
  /// fails.
  void add_case(const fs::path& path, const std::vector<SubjectInfo>& subjects) {
    std::string name = path.filename() == "case.json" ? path.parent_path().filename() : path.stem();
    CaseFile file;
    try {
      file = read_case_file(path, operations_of(subjects));
    } catch (const InputError&) {
      file = {};
    }
    if (!file.name.empty()) name = file.name;
    const std::vector<SubjectInfo> takers = subjects_for(file, subjects);
    for (const SubjectInfo& subject : takers) add_subject(subject, name, path, file.simulator_only);
    if (takers.empty()) add(name, "sim;regression", path, {"--device=sim"});
  }

  const std::string& text() const { return text_; }

 private:
  void add(const std::string& short_name, const std::string& labels, const fs::path& case_file,
           std::vector<std::string> arguments) {
    const int repeat = ++uses_[short_name];
    const std::string name =
        prefix_ + "." + short_name + (repeat > 1 ? fmt::format(".{}", repeat) : "");
    // Different names may have one stem.
    std::string folder = file_stem(name);
    if (const int uses = ++folder_uses_[folder]; uses > 1) folder += fmt::format(".{}", uses);
    arguments.push_back("--out=" + (fs::absolute(options_.out) / folder).string());
    if (!case_file.empty()) arguments.push_back("--case=" + fs::absolute(case_file).string());
    for (std::string& argument : arguments) argument = bracketed(argument);
    text_ += fmt::format(
        "add_test({0} {1} ctest-run {2})\nset_tests_properties({0} PROPERTIES LABELS {3} "
        "SKIP_RETURN_CODE {4} ${{more_properties}})\n",
        bracketed(name), bracketed(installation::this_program()), join(arguments, " "),
        bracketed(labels), skipped_status);
  }

  std::string prefix_;
  const Options& options_;
  std::map<std::string, int> uses_;
  std::map<std::string, int> folder_uses_;
  std::string text_;
};

}  // namespace

std::string ctest_script(const std::string& prefix, const std::vector<std::string>& case_paths,
                         const Options& options) {
  if (declared_subjects().empty()) throw CannotRun("the program declares no subject");
  const Modules modules(options);
  const std::vector<SubjectInfo> subjects = find_subjects(modules, options);
  Script script(prefix, options);
  for (const SubjectInfo& subject : subjects) script.add_subject(subject);
  for (const fs::path& file : case_files_in(case_paths)) script.add_case(file, subjects);
  return script.text();
}

int run_ctest_test(const std::string& case_file, Options options) {
  options.huge = switched_on("WARPCHECK_HUGE");
  const CaseFile file =
      case_file.empty() ? CaseFile{}
                        : read_case_file(case_file, built_in_operations(), UnknownOperations::kept);
  const Report report = case_file.empty() ? check(options) : replay(case_file, options);
  const int status = report.exit_status();
  if (!report.no_gpu.empty()) return switched_on("WARPCHECK_REQUIRE_GPU") ? status : skipped_status;

  const bool all_huge =
      !file.cases.empty() &&
      std::ranges::all_of(file.cases, [](const SavedCase& saved) { return is_huge(saved.calls); });
  if (all_huge && !(options.huge && options.devices == Devices::gpu)) return skipped_status;
  if (!file.known_failure || status == exit_status::could_not_run) return status;
  if (status == exit_status::finding) {
    std::cout << "a known failure, which still fails\n";
    return exit_status::passed;
  }
  // Many faults give right numbers on hardware, so the simulator has the last word where it can.
  const Result& result = report.results.front();
  if (result.device == Device::gpu && std::ranges::count(result.contract, "needs_gpu()") == 0 &&
      !all_huge)
    return status;
  std::cout << "this known failure passes now: remove \"known_failure\" from " << case_file << '\n';
  return exit_status::finding;
}

}  // namespace warpcheck
