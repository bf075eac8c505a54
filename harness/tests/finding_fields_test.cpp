// A program that reads `report.json` needs no word of a message.

#include "workspace.hpp"

namespace warpcheck {
namespace {

using nlohmann::json;

class FindingFields : public Workspace {
 protected:
  json finding_of(const std::string& subject) {
    EXPECT_EQ(run("warpcheck check \"$TESTS/reported.so\" --device sim --subject " + subject), 1);
    return result().at("findings").at(0);
  }
};

TEST_F(FindingFields, AWrongValueNamesItsEntry) {
  const json finding = finding_of("short_of_a_column");
  EXPECT_EQ(finding.at("array"), "y");
  EXPECT_EQ(finding.at("index"), 1);
}

TEST_F(FindingFields, AChangedInputNamesItsEntry) {
  const json finding = finding_of("clears_x");
  EXPECT_EQ(finding.at("array"), "x");
  EXPECT_EQ(finding.at("index"), 0);
}

TEST_F(FindingFields, AnOverrunNamesItsThreadAndItsPlace) {
  write("overrun.cu", R"(#include <warpcheck/warpcheck.hpp>
    __global__ void divide(const double* rhs, const double* diag, double* x) {
      if (blockIdx.y == 2 && threadIdx.x == 5) x[3] = *rhs / *diag;
    }
    const auto s = warpcheck::tridiagonal<double>("s").sizes(1, 1).batches(1, 1).run(
        [](const auto& a) { divide<<<dim3(1, 3), 8>>>(a.rhs, a.diag, a.x); });)");
  ASSERT_EQ(run("warpcheck check overrun.cu --device sim"), 1) << output;
  const json finding = result().at("findings").at(0);
  EXPECT_EQ(finding.at("kind"), "out-of-bounds");
  EXPECT_EQ(finding.at("array"), "x");
  EXPECT_EQ(finding.at("index"), 3);
  EXPECT_EQ(finding.at("offset"), 24);
  EXPECT_EQ(finding.at("kernel"), "divide");
  EXPECT_EQ(finding.at("line"), 3);
  EXPECT_EQ(finding.at("block"), json({0, 2, 0}));
  EXPECT_EQ(finding.at("thread"), json({5, 0, 0}));
}

}  // namespace
}  // namespace warpcheck
