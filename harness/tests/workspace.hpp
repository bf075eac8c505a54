// A fixture that runs commands as a user would, in a folder of their own.
#pragma once

#include <gmock/gmock.h>
#include <sys/wait.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <nlohmann/json.hpp>
#include <sstream>
#include <stdexcept>
#include <string>

namespace warpcheck {

/// The number of the first line of the file that ends in the mark.
inline int line_marked(const char* file, const std::string& mark) {
  std::ifstream source(file);
  int number = 1;
  for (std::string line; std::getline(source, line); ++number) {
    if (line.ends_with(mark)) return number;
  }
  throw std::invalid_argument("no line is marked " + mark);
}

class Workspace : public testing::Test {
 protected:
  void SetUp() override {
    std::string pattern = testing::TempDir() + "/warpcheck test XXXXXX";
    ASSERT_NE(::mkdtemp(pattern.data()), nullptr);
    folder = pattern;
  }

  void TearDown() override { std::filesystem::remove_all(folder); }

  /// Runs a shell line in the folder, with `warpcheck` on PATH and the test programs in $TESTS.
  /// Returns its status, and leaves all that it printed in `output`.
  int run(const std::string& line) {
    const auto tests = std::filesystem::read_symlink("/proc/self/exe").parent_path();
    write("line.sh", line + "\n");
    const std::string command = "cd '" + folder.string() + "' && TESTS='" + tests.string() +
                                "' && export TESTS && GITHUB_ACTIONS= PATH=\"$TESTS/../bin:$PATH\" "
                                "bash line.sh >printed 2>&1";
    const int status = std::system(command.c_str());
    output = read("printed");
    return WEXITSTATUS(status);
  }

  void write(const std::string& name, const std::string& text) const {
    std::filesystem::create_directories((folder / name).parent_path());
    std::ofstream(folder / name) << text;
  }

  std::string read(const std::string& name) const {
    std::ostringstream text;
    text << std::ifstream(folder / name).rdbuf();
    return text.str();
  }

  nlohmann::json result(int index = 0) const {
    return nlohmann::json::parse(read("warpcheck-out/report.json")).at("results").at(index);
  }

  /// Of the first result, separated by spaces.
  std::string kinds() const {
    std::string all;
    const nlohmann::json findings = result().at("findings");
    for (const auto& finding : findings)
      all += (all.empty() ? "" : " ") + finding.at("kind").get<std::string>();
    return all;
  }

  /// The first case in the file of the first finding.
  nlohmann::json saved_case() const {
    const std::string file = result().at("findings").at(0).at("case_file");
    return nlohmann::json::parse(read("warpcheck-out/" + file)).at("cases").at(0);
  }

  std::filesystem::path folder;
  std::string output;
};

}  // namespace warpcheck
