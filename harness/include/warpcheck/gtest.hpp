// Subjects as assertions, for a GoogleTest program that links warpcheck::warpcheck:
//
//   TEST(Matvec, KeepsItsContract) { EXPECT_TRUE(warpcheck::passes(my_matvec)); }
//
// An assertion holds only if cases ran and all passed. Its message is what the terminal would show.
// It runs whole in whichever shard GoogleTest gives its test to.
#pragma once

#include <gtest/gtest.h>

#include <exception>
#include <sstream>
#include <string>

#include <warpcheck/check.hpp>

namespace warpcheck {
namespace detail {

template <class Run>
::testing::AssertionResult assertion(Options options, const Run& run) {
  // Tests may run side by side, so each has a folder of its own.
  if (const auto* test = ::testing::UnitTest::GetInstance()->current_test_info()) {
    options.out += std::string("/") + test->test_suite_name() + "." + test->name();
  }
  std::ostringstream text;
  std::ostream* const log = options.log;
  options.log = &text;
  bool passed = false;
  try {
    passed = run(options).exit_status() == exit_status::passed;
  } catch (const std::exception& error) {
    text << "warpcheck: " << error.what() << '\n';
  }
  if (log != nullptr) *log << text.str();
  return ::testing::AssertionResult(passed) << '\n' << text.str();
}

}  // namespace detail

/// The default check. The report and the failures go to SUITE.TEST/ in `options.out`.
inline ::testing::AssertionResult passes(const Subject& subject, const Options& options = {}) {
  return detail::assertion(options, [&](const Options& given) { return check(subject, given); });
}

/// The cases of a saved file.
inline ::testing::AssertionResult passes_case(const Subject& subject, const std::string& case_file,
                                              const Options& options = {}) {
  return detail::assertion(options,
                           [&](const Options& given) { return replay(subject, case_file, given); });
}

}  // namespace warpcheck
