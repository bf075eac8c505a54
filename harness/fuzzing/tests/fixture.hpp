#pragma once

#include "tests/workspace.hpp"

namespace warpcheck {

using testing::HasSubstr;
using testing::Not;

inline const std::string small = " \"$TESTS/small_original.so\" --device sim ";
inline const std::string rare = " \"$TESTS/rare_faults.so\" --device sim ";

class Measuring : public Workspace {
 protected:
  nlohmann::json report(const std::string& out = "warpcheck-out") const {
    return nlohmann::json::parse(read(out + "/report.json"));
  }

  /// The number of the line of small_kernels.cu that has these words in brackets.
  static int line_of(const std::string& words) {
    return line_marked(WARPCHECK_SMALL_KERNELS, "// [" + words + "]");
  }

  int files_in(const std::string& name) const {
    int count = 0;
    for (const auto& entry : std::filesystem::directory_iterator(folder / name)) {
      count += entry.path().extension() == ".json" ? 1 : 0;
    }
    return count;
  }
};

}  // namespace warpcheck
