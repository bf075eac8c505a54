// Exit status: 0 passed; 1 a test failed, or none was selected; 77 every test was skipped.
#include <iostream>

#include "catalogue.hpp"

int main(int argc, char** argv) {
  ::testing::InitGoogleTest(&argc, argv);
  try {
    for (const auto& regression : warpcheck::regressions::catalogue()) {
      warpcheck::regressions::register_tests(regression);
    }
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
  if (RUN_ALL_TESTS() != 0) return 1;

  const ::testing::UnitTest& tests = *::testing::UnitTest::GetInstance();
  if (tests.test_to_run_count() == 0) {
    std::cerr << "no test matches the filter\n";
    return 1;
  }
  return tests.skipped_test_count() == tests.test_to_run_count() ? 77 : 0;
}
