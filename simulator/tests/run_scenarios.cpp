// Runs scenario programs under the simulator, and judges what it reports. It needs nothing but the
// build tree that it is in.
//
//   run_scenarios [--gpu REAL_LIBCUDART] [PROGRAM [SCENARIO]]
//
// With --gpu the simulator forwards: the clean programs run on the GPU, and so do the faulty ones
// whose fault is on the host side.
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <set>
#include <sstream>
#include <vector>
#include <warpcheck/protocol/channel.hpp>

namespace {

namespace fs = std::filesystem;
namespace protocol = warpcheck::protocol;

struct Outcome {
  int status = 0;
  std::string output;
  bool said_hello = false;
  std::string kinds;
  std::string messages;
};

std::vector<std::string> split(const std::string& text, char separator) {
  std::vector<std::string> parts;
  std::istringstream stream(text);
  for (std::string part; std::getline(stream, part, separator);) parts.push_back(part);
  return parts;
}

std::string contents(const fs::path& file) {
  return (std::ostringstream() << std::ifstream(file).rdbuf()).str();
}

void read_channel(const fs::path& path, Outcome& outcome) {
  using namespace protocol;
  const std::string bytes = contents(path);
  std::string_view unread = bytes;
  const std::vector<Record> records = decode(unread);
  outcome.said_hello = !records_of<Hello>(records).empty();

  std::set<std::string> kinds;
  const auto add = [&](const std::string& kind, const std::string& message) {
    kinds.insert(kind);
    outcome.messages += message + '\n';
  };
  for (const Finding& finding : records_of<Finding>(records))
    add(std::string(name_of(finding.kind)), describe(finding));
  for (const Warning& warning : records_of<Warning>(records))
    add("warning:" + std::string(name_of(warning.kind)), describe(warning));
  for (const FirstNan& nan : records_of<FirstNan>(records)) add("first-nan", describe(nan));
  for (const Unsupported& lack : records_of<Unsupported>(records)) add("unsupported", lack.message);
  // A faulty program that stops early leaves memory behind.
  if (kinds.size() > 1 && outcome.status != 0) kinds.erase("warning:leak");
  for (const std::string& kind : kinds) outcome.kinds += (outcome.kinds.empty() ? "" : " ") + kind;
}

class Runner {
 public:
  explicit Runner(std::string real_runtime) : real_runtime_(std::move(real_runtime)) {}

  void run_program(const std::string& program, const std::string& only) {
    for (const std::string& line : split(run(program, {}, "").output, '\n')) {
      const auto fields = split(line, '\t');
      if (fields.size() != 6) return fail(program, "cannot list its scenarios: " + line, {});
      if (only.empty() || only == fields[0]) run_scenario(program, fields);
    }
  }

  int finish() const {
    std::cout << runs_ - failures_ << " of " << runs_ << " runs went as expected "
              << (on_gpu() ? "on the GPU" : "in the simulator") << '\n';
    return runs_ > 0 && failures_ == 0 ? 0 : 1;
  }

 private:
  bool on_gpu() const { return !real_runtime_.empty(); }

  Outcome run(const std::string& program, std::vector<std::string> arguments,
              std::string variable) const {
    const fs::path scratch =
        fs::temp_directory_path() / ("warpcheck-scenario-" + std::to_string(getpid()));
    fs::create_directory(scratch);
    std::cout.flush();
    const pid_t child = fork();
    if (child == 0) {
      // A path with a space cannot be preloaded, so it is given from its own folder.
      fs::current_path(folder_);
      const std::string driver = on_gpu() ? "" : ":../../lib/warpcheck/libdriver.so";
      setenv("LD_PRELOAD", ("../../lib/warpcheck/libsimulator.so" + driver).c_str(), 1);
      setenv(protocol::variable::channel, (scratch / "channel").c_str(), 1);
      setenv(protocol::variable::device, on_gpu() ? "gpu" : "sim", 1);
      setenv(protocol::variable::real_runtime, real_runtime_.c_str(), 1);
      setenv(protocol::variable::ptxas, WARPCHECK_PTXAS, 0);
      if (!variable.empty()) putenv(variable.data());
      if (std::freopen((scratch / "output").c_str(), "w", stdout) == nullptr) _exit(127);
      dup2(STDOUT_FILENO, STDERR_FILENO);
      alarm(120);
      arguments.insert(arguments.begin(), folder_ / program);
      std::vector<char*> words(arguments.size() + 1);
      for (std::size_t i = 0; i < arguments.size(); ++i) words[i] = arguments[i].data();
      execv(words[0], words.data());
      std::perror(words[0]);
      _exit(127);
    }
    Outcome outcome;
    waitpid(child, &outcome.status, 0);
    outcome.output = contents(scratch / "output");
    read_channel(scratch / "channel", outcome);
    fs::remove_all(scratch);
    return outcome;
  }

  void run_scenario(const std::string& program, const std::vector<std::string>& fields) {
    const std::string& kinds = fields[1];
    const bool stands_alone = fields[5] == "1";
    const auto attempt = [&](const std::string& way, const std::string& expected) {
      ++runs_;
      Outcome outcome = run(program, {fields[0], way}, fields[2]);
      // On a GPU no kernel is checked, so such a scenario owes its results and not its warning.
      const bool waived = on_gpu() && stands_alone && !expected.empty();
      if (waived) outcome.kinds.clear();
      const std::string wrong = judge(outcome, waived ? "" : expected, way == "clean");
      if (!wrong.empty()) fail(program + " " + fields[0] + " " + way, wrong, outcome);
    };
    if (!on_gpu() || fields[4] == "1") attempt("clean", stands_alone ? kinds : "");
    if (!stands_alone && (!on_gpu() || fields[3] == "1")) attempt("faulty", kinds);
  }

  /// What is wrong with the outcome, if anything.
  static std::string judge(const Outcome& outcome, const std::string& kinds, bool must_succeed) {
    if (!outcome.said_hello) return "the simulator was not loaded";
    if (outcome.kinds != kinds) return "expected '" + kinds + "', got '" + outcome.kinds + "'";
    if (outcome.messages.find("PTX line") != std::string::npos) return "a source line is missing";
    if (must_succeed && outcome.status != 0) return "wait status " + std::to_string(outcome.status);
    if (kinds == "unsupported" && WEXITSTATUS(outcome.status) != protocol::cannot_run_status) {
      return "the exit status does not say that it could not run";
    }
    for (const std::string& line : split(outcome.output, '\n')) {
      const std::string words = line.substr(line.find('\t') + 1);
      if (line.starts_with("mentions\t") && !kinds.empty() &&
          outcome.messages.find(words) == std::string::npos) {
        return "no message mentions '" + words + "'";
      }
      if (line.starts_with("prints\t") && outcome.output.find('\n' + words) == std::string::npos) {
        return "it does not print '" + words + "'";
      }
    }
    return "";
  }

  void fail(const std::string& what, const std::string& why, const Outcome& outcome) {
    ++failures_;
    std::cout << "FAIL " << what << ": " << why << '\n'
              << outcome.messages << outcome.output << '\n';
  }

  fs::path folder_ = fs::read_symlink("/proc/self/exe").parent_path();
  std::string real_runtime_;
  int runs_ = 0;
  int failures_ = 0;
};

}  // namespace

int main(int argc, char** argv) {
  std::vector<std::string> arguments(argv + 1, argv + argc);
  std::string real_runtime;
  if (arguments.size() >= 2 && arguments[0] == "--gpu") {
    real_runtime = fs::absolute(arguments[1]);
    arguments.erase(arguments.begin(), arguments.begin() + 2);
  }
  if (arguments.size() > 2 || (!arguments.empty() && arguments[0].starts_with('-'))) {
    std::cerr << "usage: run_scenarios [--gpu REAL_LIBCUDART] [PROGRAM [SCENARIO]]\n";
    return 2;
  }
  Runner runner(real_runtime);
  if (arguments.empty()) {
    for (const char* program :
         {"checks", "checks_debug", "checks_newest", "libraries", "linked", "models", "driver_api"})
      runner.run_program(program, "");
  } else {
    runner.run_program(arguments[0], arguments.size() == 2 ? arguments[1] : "");
  }
  return runner.finish();
}
