// Subjects that call cuSPARSE run in the simulator, and their results say that it was a model.

#include "workspace.hpp"

namespace warpcheck {
namespace {

using testing::HasSubstr;
using Models = Workspace;

const std::string check = R"(warpcheck check "$TESTS/calls_cusparse.so" --device sim --subject )";

TEST_F(Models, EveryReportLabelsTheResult) {
  EXPECT_EQ(run(check + "right"), 0) << output;
  const std::string label = "simulator, cuSPARSE modelled";
  EXPECT_THAT(output, HasSubstr("pass right [" + label + "]"));
  EXPECT_THAT(read("warpcheck-out/report.html"), HasSubstr(label));
  EXPECT_THAT(read("warpcheck-out/junit.xml"), HasSubstr(R"(name="modelled" value="cuSPARSE")"));
  EXPECT_EQ(result().at("modelled"), nlohmann::json::array({"cuSPARSE"}));
}

TEST_F(Models, TheLabelOutlastsAMerge) {
  EXPECT_EQ(run("for i in 1 2; do " + check + "right --shard $i/2 --out $i; done\n" +
                "warpcheck merge 1 2"),
            0)
      << output;
  EXPECT_EQ(result().at("modelled"), nlohmann::json::array({"cuSPARSE"}));
}

TEST_F(Models, AMistakeIsFoundAtTheCallersLine) {
  EXPECT_EQ(run(check + "alpha_on_the_device"), 1) << output;
  EXPECT_THAT(output, HasSubstr("[simulator, cuSPARSE modelled]  memory-kind"));
  const nlohmann::json finding = result().at("findings").at(0);
  EXPECT_EQ(finding.at("routine"), "cusparseDbsrmv");
  EXPECT_EQ(finding.at("line"),
            line_marked(WARPCHECK_TESTS_SOURCE "/programs/calls_cusparse.cpp", "// multiplies"));
}

TEST_F(Models, AResultThatNeededNoneHasNoLabel) {
  EXPECT_EQ(run(R"(warpcheck run -- "$TESTS/scale" 8 0)"), 0);
  EXPECT_THAT(output, HasSubstr("[simulator]"));
  EXPECT_FALSE(result().contains("modelled"));
}

}  // namespace
}  // namespace warpcheck
