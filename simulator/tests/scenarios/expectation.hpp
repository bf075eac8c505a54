// What a scenario declares, and what it tells run_scenarios while it runs.
#pragma once

#include <string>

struct Expectation {
  /// Sorted, with spaces between. A warning is "warning:KIND", and a refusal "unsupported".
  std::string kinds;
  std::string variable;
  bool fault_runs_on_gpu = false;
  bool twin_runs_on_gpu = true;
  /// There is no twin: the one program gives these findings, and yet runs to its end.
  bool stands_alone = false;

  /// The check is on the host side, so it holds when forwarding too.
  Expectation on_gpu_too() const { return {kinds, variable, true, true}; }
  Expectation simulated_only() const { return {kinds, variable, false, false, stands_alone}; }
  /// NAME=VALUE for the environment.
  Expectation with(const char* setting) const {
    return {kinds, setting, fault_runs_on_gpu, twin_runs_on_gpu, stands_alone};
  }
};

inline Expectation finds(const char* kinds) { return {kinds, ""}; }
/// For a scenario that checks what the runtime answers to faults. On a GPU, only that counts.
inline Expectation answers(const char* kinds) { return {kinds, "", false, true, true}; }
inline Expectation runs_clean() { return answers(""); }

bool add_scenario(const char* name, const Expectation& expectation, void (*run)(bool faulty));
void expect(bool holds, const char* condition, const char* file, int line);

/// Some message about the faulty program must contain this.
void mentions(const std::string& words);
/// The output of the clean program must contain this.
void prints(const std::string& words);
