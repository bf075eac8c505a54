// Coverage of device code by source file, and its lcov form.
#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "coverage/device_code.hpp"

namespace warpcheck {

/// Counts are of threads.
class SourceCoverage {
 public:
  /// In the folder of the report.
  static constexpr const char* file_name = "coverage.info";

  SourceCoverage() = default;
  SourceCoverage(const DeviceCode& code, const Counts& counts);

  void add(const DeviceCode::Function& function, const Counts& counts);
  /// Adds a file that `publish` wrote for the same code. Throws InputError.
  void add(const std::filesystem::path& lcov_file);

  CoverageSummary summary() const;
  /// For each file that has any: "kernel.cu: 12-14, 31".
  std::vector<std::string> unreached_lines() const;
  /// Writes the lcov file, and gives the report its summary.
  void publish(Report& report, const std::filesystem::path& folder) const;

 private:
  struct Kernel {
    int line = 0;
    std::uint64_t count = 0;
  };
  struct File {
    std::map<std::string, Kernel> kernels;
    std::map<int, std::uint64_t> lines;
    /// For each line its guards in order, each with two counts: it held, and it did not.
    std::map<int, std::vector<std::uint64_t>> branches;

    File take_what_genhtml_refuses();
  };

  static std::string to_lcov(const std::string& name, const File& file);

  std::map<std::string, File> files_;
};

}  // namespace warpcheck
