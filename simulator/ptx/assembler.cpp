#include "ptx/assembler.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <vector>

#include "ptx/error.hpp"
#include "ptx/fat_binary.hpp"

namespace warpcheck::ptx {
namespace {

class ScratchFile {
 public:
  ScratchFile() : number_(memfd_create("ptxas", MFD_CLOEXEC)) {}
  ScratchFile(const ScratchFile&) = delete;
  ScratchFile& operator=(const ScratchFile&) = delete;
  ~ScratchFile() { close(number_); }

  /// Other processes can open it too.
  std::string path() const {
    return "/proc/" + std::to_string(getpid()) + "/fd/" + std::to_string(number_);
  }

 private:
  int number_;
};

/// Gives it no environment, and so no simulator.
void run(std::vector<std::string> words, const ScratchFile& messages) {
  std::vector<char*> arguments(words.size() + 1);
  std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_addopen(&files, STDERR_FILENO, messages.path().c_str(), O_WRONLY, 0);
  posix_spawn_file_actions_adddup2(&files, STDERR_FILENO, STDOUT_FILENO);
  pid_t child = 0;
  const int error =
      posix_spawnp(&child, arguments[0], &files, nullptr, arguments.data(), &arguments.back());
  posix_spawn_file_actions_destroy(&files);
  if (error != 0) throw Error("cannot run " + words[0] + ": " + std::strerror(error));
  while (waitpid(child, nullptr, 0) < 0 && errno == EINTR) {
  }
}

Assembly ask(const AssemblyRequest& request, const std::string& ptxas) {
  const ScratchFile input;
  const ScratchFile output;
  const ScratchFile messages;
  std::ofstream(input.path()) << request.text;
  std::vector<std::string> words = {ptxas,
                                    "--verbose",
                                    "--gpu-name=" + request.target,
                                    "--entry=" + std::string(request.kernel),
                                    "-o",
                                    output.path(),
                                    input.path()};
  if (request.is_part) words.emplace_back("--compile-only");
  if (const auto at = request.text.rfind(register_limit_comment); at != std::string_view::npos) {
    words.push_back("--maxrregcount=" +
                    std::string(request.text.substr(at + register_limit_comment.size())));
  }
  run(std::move(words), messages);

  Assembly assembly;
  std::ifstream said(messages.path());
  for (std::string line; std::getline(said, line);) {
    const std::string_view used = ": Used ";
    if (const auto at = line.find(used); at != std::string::npos) {
      assembly.registers = std::strtoul(&line[at + used.size()], nullptr, 10);
    }
    for (const std::string_view level : {"error   : ", "fatal   : "}) {
      if (const auto at = line.find(level); at != std::string::npos) {
        return {0, line.substr(at + level.size())};
      }
    }
  }
  if (assembly.registers == 0) throw Error(ptxas + " did not say how many registers it used");
  return assembly;
}

}  // namespace

Assembly assemble(const AssemblyRequest& request, const std::string& ptxas,
                  const std::string& answers) {
  const std::string key = std::to_string(std::hash<std::string_view>()(request.text)) + "," +
                          request.target + "," + std::string(request.kernel);
  std::ifstream known(answers);
  Assembly assembly;
  for (std::string word; known >> word >> assembly.registers;) {
    if (word == key) return assembly;
  }
  assembly = ask(request, ptxas);
  if (assembly.registers != 0) {
    std::ofstream(answers, std::ios::app) << key + " " + std::to_string(assembly.registers) + "\n";
  }
  return assembly;
}

}  // namespace warpcheck::ptx
