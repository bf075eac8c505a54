// PROGRAM lists its scenarios, and PROGRAM NAME faulty|clean runs one.
#include <cstdio>
#include <cstdlib>
#include <map>

#include "expectation.hpp"

namespace {

struct Scenario {
  Expectation expectation;
  void (*run)(bool faulty);
};

std::map<std::string, Scenario>& scenarios() {
  static std::map<std::string, Scenario> all;
  return all;
}

void tell(const char* what, const std::string& words) {
  std::printf("%s\t%s\n", what, words.c_str());
  std::fflush(stdout);
}

}  // namespace

bool add_scenario(const char* name, const Expectation& expectation, void (*run)(bool faulty)) {
  return scenarios().emplace(name, Scenario{expectation, run}).second;
}

void expect(bool holds, const char* condition, const char* file, int line) {
  if (holds) return;
  std::printf("%s:%d: %s is false\n", file, line, condition);
  std::exit(1);
}

void mentions(const std::string& words) { tell("mentions", words); }
void prints(const std::string& words) { tell("prints", words); }

int main(int argc, char** argv) {
  if (argc == 3 && scenarios().contains(argv[1])) {
    scenarios()[argv[1]].run(std::string(argv[2]) == "faulty");
    return 0;
  }
  for (const auto& [name, scenario] : scenarios()) {
    const Expectation& e = scenario.expectation;
    std::printf("%s\t%s\t%s\t%d\t%d\t%d\n", name.c_str(), e.kinds.c_str(), e.variable.c_str(),
                static_cast<int>(e.fault_runs_on_gpu), static_cast<int>(e.twin_runs_on_gpu),
                static_cast<int>(e.stands_alone));
  }
  return argc == 1 ? 0 : 2;
}
