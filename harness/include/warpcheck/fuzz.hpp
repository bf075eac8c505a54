// The commands `fuzz`, `mutate` and `merge` as functions.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <warpcheck/check.hpp>

namespace warpcheck {

struct FuzzOptions {
  /// For all subjects together. The corpus is replayed whole, however long that takes.
  double seconds = 60;
  /// New cases for each subject; 0 sets no limit.
  std::int64_t most_cases = 0;
  /// A subject is left alone once it has this many distinct failures.
  int most_failures = 5;
  /// Empty for `corpus` in the report's folder.
  std::string corpus;
  /// Subjects whose kernels are as the corpus remembers them only replay it.
  bool changed_only = false;
  /// Removes the corpus files that reach nothing of their own.
  bool minimize = false;
  /// Draws cases at random, as on a GPU.
  bool unguided = false;
  /// Runs each case twice and compares the outputs, as on a GPU.
  bool repeat = false;
};

struct MutateOptions {
  /// How many mutants to draw by `Options::seed`; 0 takes all.
  std::int64_t sample = 0;
  /// Runs every case that reaches a mutant.
  bool thorough = false;
  /// Scores a test of five fixed sizes and one tolerance instead of the checks.
  bool conventional = false;
};

/// Like `check`, these write the reports to `options.out` and throw on bad input.
Report fuzz(const Options& options, const FuzzOptions& fuzzing);
Report mutate(const Options& options, const MutateOptions& mutation);

/// Joins the output folders of all shards of one run in `options.out`. Their corpora go to
/// `corpus`, if that is not empty, and otherwise beside the report.
Report merge(const std::vector<std::string>& folders, const Options& options,
             const std::string& corpus = {});

}  // namespace warpcheck
