#include <gmock/gmock.h>

#include <sstream>

#include "process/log.hpp"

namespace warpcheck {
namespace {

TEST(Progress, ATerminalGetsOneLineThatIsWrittenOverAndRemoved) {
  std::ostringstream log;
  const Options options{.log = &log, .style = {.live = true}};
  {
    Progress progress(options, "odd\033name");
    progress.show("case 1 of 2");
    progress.show("case 2 of 2");
  }
  EXPECT_EQ(log.str(),
            "\r\033[K\033[?7l... odd\\x1bname: case 1 of 2\033[?7h"
            "\r\033[K\033[?7l... odd\\x1bname: case 2 of 2\033[?7h\r\033[K");
}

TEST(Progress, AShortRunLeavesNothingInAPlainLog) {
  std::ostringstream log;
  const Options options{.log = &log};
  Progress(options, "name").show("case 1 of 2");
  EXPECT_EQ(log.str(), "");
}

}  // namespace
}  // namespace warpcheck
