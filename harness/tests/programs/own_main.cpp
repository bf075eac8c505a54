// A test program with a main of its own, which its workers must not run again.

#include <fstream>

#include <warpcheck/check.hpp>

int main(int, char** argv) {
  std::ofstream(argv[1], std::ios::app) << "main\n";
  return warpcheck::check({.subjects = {"right"}, .devices = warpcheck::Devices::sim})
      .exit_status();
}
