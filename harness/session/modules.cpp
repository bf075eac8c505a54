#include "session/modules.hpp"

#include <fmt/core.h>

#include <iostream>
#include <sstream>

#include "formats/input_error.hpp"
#include "process/child.hpp"
#include "process/installation.hpp"
#include "text/join.hpp"
#include "worker/registry.hpp"

/// Defined if a file of this program fell back on its oldest target: see cmake/missing_target.h.
extern "C" [[gnu::weak]] const char warpcheck_missing_target[];

namespace warpcheck {

namespace fs = std::filesystem;

namespace {

constexpr int oldest_target = 75;

bool has_any(const std::vector<std::string>& flags,
             std::initializer_list<std::string_view> prefixes) {
  return std::ranges::any_of(flags, [&](const std::string& flag) {
    return std::ranges::any_of(prefixes, [&](auto prefix) { return flag.starts_with(prefix); });
  });
}

bool names_targets(const std::vector<std::string>& flags) {
  return has_any(flags, {"-arch", "-gencode", "--gpu-architecture", "--generate-code"});
}

/// Where the module looks for its libraries when it is loaded: where the linker found them.
std::string run_path(const std::vector<std::string>& flags) {
  std::string path = installation::real_runtime().parent_path();
  for (const std::string& flag : flags) {
    if (flag.starts_with("-L")) path += ":" + fs::absolute(flag.substr(2)).string();
  }
  return path;
}

Command nvcc_command(const std::vector<std::string>& sources, const std::vector<std::string>& flags,
                     const fs::path& module) {
  std::vector<std::string> words = {installation::nvcc(), "-shared",
                                    "-Xcompiler=-fPIC",   "-cudart=shared",
                                    "--extended-lambda",  "--expt-relaxed-constexpr"};
  if (!has_any(flags, {"-std", "--std"})) words.emplace_back("-std=c++17");
  if (!has_any(flags, {"-G", "--device-debug"})) words.emplace_back("-lineinfo");
  if (!has_any(flags, {"-g", "--debug"})) words.emplace_back("-Xcompiler=-g1");
  if (!names_targets(flags)) words.push_back(fmt::format("-arch=compute_{}", oldest_target));
  for (const std::string& source : sources) {
    // nvcc hands file names to a shell, in double quotes.
    if (source.find_first_of("$`\"\\\n") != std::string::npos) {
      throw InputError(source + ": nvcc cannot take a path with $, `, \" or \\ in it");
    }
    words.push_back(source.starts_with('-') ? "./" + source : source);
  }
  words.insert(words.end(), flags.begin(), flags.end());
  const fs::path prefix = installation::prefix();
  words.insert(words.end(), {"-I", prefix / "include", "-L", prefix / "lib", "-o", module});
  return {words, {{"TMPDIR", module.parent_path()}, {"LD_RUN_PATH", run_path(flags)}}};
}

Finished run_nvcc(const Command& command) try {
  return run_to_end(command);
} catch (const std::system_error& error) {
  throw CannotRun(fmt::format("{}; put nvcc on PATH, or set CUDACXX", error.what()));
}

int newest_target() {
  constexpr std::string_view prefix = "compute_";
  std::istringstream listed(run_nvcc({{installation::nvcc(), "--list-gpu-arch"}}).printed);
  int newest = oldest_target;
  for (std::string name; listed >> name;) {
    if (name.starts_with(prefix)) newest = std::max(newest, std::atoi(&name[prefix.size()]));
  }
  return newest;
}

/// Thrust's names depend on the targets, so a library may lack a symbol for the added one alone.
/// The linker is told to see that, which for a module it otherwise leaves to the loader.
Command with_target(Command command, int target) {
  command.words.push_back(fmt::format("-gencode=arch=compute_{0},code=compute_{0}", target));
  command.words.emplace_back(
      "-Xlinker=--no-undefined,--ignore-unresolved-symbol=warpcheck_define_subject");
  return command;
}

std::string first_error(const Finished& nvcc) {
  std::istringstream lines(nvcc.printed);
  for (std::string line; std::getline(lines, line);) {
    for (const char* const sign : {"error", "undefined reference"}) {
      if (line.find(sign) != std::string::npos) return line;
    }
  }
  return "nvcc " + nvcc.ending.describe();
}

}  // namespace

Modules::Modules(const Options& options) {
  std::vector<std::string> sources;
  for (const std::string& file : options.files) {
    if (!fs::is_regular_file(file)) throw InputError(file + ": there is no such file");
    if (file.ends_with(".so")) {
      paths_.push_back(fs::absolute(file));
    } else {
      sources.push_back(file);
    }
  }
  if (!sources.empty()) compile(sources, options.compiler_flags);
  if (!options.files.empty()) return;
  if (declared_subjects().empty()) {
    paths_ = {installation::module("shipped.so"), installation::module("cusparse.so")};
  } else if (warpcheck_missing_target != nullptr) {
    missing_target_ = warpcheck_missing_target;
  }
}

void Modules::compile(const std::vector<std::string>& sources,
                      const std::vector<std::string>& flags) {
  paths_.push_back(folder_.emplace().path() / "subjects.so");
  const Command plain = nvcc_command(sources, flags, paths_.back());
  const int newest = names_targets(flags) ? oldest_target : newest_target();
  Finished nvcc = run_nvcc(newest > oldest_target ? with_target(plain, newest) : plain);
  if (!nvcc.ending.succeeded() && newest > oldest_target) {
    missing_target_ = fmt::format("not run for compute_{}: the sources do not build for it: {}",
                                  newest, first_error(nvcc));
    nvcc = run_nvcc(plain);
  }
  std::cerr << nvcc.printed;
  if (!nvcc.ending.succeeded()) {
    throw InputError(
        fmt::format("{} did not compile: nvcc {}", join(sources, ", "), nvcc.ending.describe()));
  }
}

}  // namespace warpcheck
