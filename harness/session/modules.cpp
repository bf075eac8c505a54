#include "session/modules.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include "formats/input_error.hpp"
#include "process/child.hpp"
#include "process/installation.hpp"
#include "process/interrupt.hpp"
#include "text/join.hpp"
#include "worker/registry.hpp"

namespace warpcheck {

namespace fs = std::filesystem;

namespace {

std::vector<std::string> nvcc_words(const std::vector<std::string>& flags) {
  const auto given = [&](std::initializer_list<std::string_view> prefixes) {
    return std::ranges::any_of(flags, [&](const std::string& flag) {
      return std::ranges::any_of(prefixes, [&](auto prefix) { return flag.starts_with(prefix); });
    });
  };
  std::vector<std::string> words = {installation::nvcc(), "-shared",
                                    "-Xcompiler=-fPIC",   "-cudart=shared",
                                    "--extended-lambda",  "--expt-relaxed-constexpr"};
  if (!given({"-std", "--std"})) words.emplace_back("-std=c++17");
  if (!given({"-G", "--device-debug"})) words.emplace_back("-lineinfo");
  if (!given({"-g", "--debug"})) words.emplace_back("-Xcompiler=-g1");
  if (!given({"-arch", "-gencode", "--gpu-architecture", "--generate-code"})) {
    words.emplace_back("-arch=compute_75");
  }
  return words;
}

/// Where the module looks for its libraries when it is loaded: where the linker found them.
std::string run_path(const std::vector<std::string>& flags) {
  std::string path = installation::real_runtime().parent_path();
  for (const std::string& flag : flags) {
    if (flag.starts_with("-L")) path += ":" + fs::absolute(flag.substr(2)).string();
  }
  return path;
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
  if (options.files.empty() && declared_subjects().empty()) {
    paths_ = {installation::module("shipped.so"), installation::module("cusparse.so")};
  }
}

void Modules::compile(const std::vector<std::string>& sources,
                      const std::vector<std::string>& flags) {
  const fs::path& folder = folder_.emplace().path();
  paths_.push_back(folder / "subjects.so");

  Command command{nvcc_words(flags),
                  {{"TMPDIR", folder}, {"LD_RUN_PATH", run_path(flags)}},
                  {{STDOUT_FILENO, STDERR_FILENO}}};
  std::vector<std::string>& words = command.words;
  for (const std::string& source : sources) {
    // nvcc hands file names to a shell, in double quotes.
    if (source.find_first_of("$`\"\\\n") != std::string::npos) {
      throw InputError(source + ": nvcc cannot take a path with $, `, \" or \\ in it");
    }
    words.push_back(source.starts_with('-') ? "./" + source : source);
  }
  words.insert(words.end(), flags.begin(), flags.end());
  const fs::path prefix = installation::prefix();
  words.insert(words.end(), {"-I", prefix / "include", "-L", prefix / "lib", "-o", paths_.back()});

  std::optional<WaitStatus> ending;
  try {
    const Child nvcc(command);
    while (!(ending = nvcc.ending(50))) throw_if_interrupted();
  } catch (const std::system_error& error) {
    throw CannotRun(fmt::format("{}; put nvcc on PATH, or set CUDACXX", error.what()));
  }
  if (ending->status != 0 || ending->signal != 0) {
    throw InputError(
        fmt::format("{} did not compile: nvcc {}", join(sources, ", "), ending->describe()));
  }
}

}  // namespace warpcheck
