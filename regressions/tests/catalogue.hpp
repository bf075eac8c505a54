// The folders of regressions/, and what the tests on them share.
#pragma once

#include <gtest/gtest.h>

#include <filesystem>
#include <string>
#include <vector>

#include <warpcheck/check.hpp>

namespace warpcheck::regressions {

struct Regression {
  /// Reads regressions/NAME/case.json under the working directory.
  explicit Regression(std::string folder);

  std::string name;
  std::string case_file;
  /// The `name` and `url` fields of that file.
  std::string stated_name;
  std::string url;
  /// The first is the stated reason; the others follow from it.
  std::vector<Kind> findings;
  std::size_t cases = 0;
  bool simulator_only = false;
  bool huge = false;
  /// faulty.cu also declares NAME_mended.
  bool has_mended_kernel = false;
};

/// Throws if there is none.
std::vector<Regression> catalogue();

/// The path of a module that was built with this program.
std::string module_named(const std::string& name);

/// Whether an environment variable is 1.
bool switched_on(const char* variable);

/// Runs checks on the simulator and on a GPU if there is one, with an output folder of its own.
class CatalogueTest : public ::testing::Test {
 protected:
  CatalogueTest();
  ~CatalogueTest() override;

  /// Both fail the test if a GPU was looked for, is missing, and is required.
  Report run_check();
  Report run_replay(const Regression& regression);

  Options options;
};

/// Adds its tests, in a suite that is named after the folder.
void register_tests(const Regression& regression);

}  // namespace warpcheck::regressions
