#include "fixture.hpp"

namespace warpcheck {
namespace {

class Shards : public Measuring {
 protected:
  /// Leaves the shards in s1 to s4, and one run in `whole`.
  void run_four(const std::string& command) {
    run(command + " --out whole; for k in 1 2 3 4; do " + command +
        " --shard $k/4 --out s$k; done");
  }
};

TEST_F(Shards, FourMergedGiveTheCasesAndTheCoverageOfOneRun) {
  run_four("warpcheck check" + small + "--coverage");
  ASSERT_EQ(run("warpcheck merge s3 s1 s4/report.json s2"), 0) << output;
  EXPECT_EQ(report(), report("whole"));
  EXPECT_LT(report("s1")["results"][0].at("cases"), result().at("cases").get<int>() / 3);
}

TEST_F(Shards, AFailureInAnyIsThatOfOneRun) {
  run_four("warpcheck check" + rare + "--subject often_wrong");
  ASSERT_EQ(run("warpcheck merge s?"), 1) << output;
  const nlohmann::json whole = report("whole")["results"][0];
  EXPECT_EQ(result().at("verdict"), "fail");
  EXPECT_EQ(result().at("cases"), whole.at("cases"));
  EXPECT_EQ(result().at("findings").at(0).at("description"),
            whole["findings"][0].at("description"));
  EXPECT_EQ(run("rm -r s?; " + result()["findings"][0].at("replay").get<std::string>()), 1)
      << output;
}

TEST_F(Shards, MergeRefusesWhatIsNotOneWholeRun) {
  const std::string check = "warpcheck check" + small + "--subject divide ";
  run_four(check);
  run(check + "--shard 4/4 --seed 2 --out reseeded; " + check + "--shard 4/5 --out fifth; " +
      "warpcheck check" + small + "--subject multiply --shard 4/4 --out other; mkdir cut; " +
      "sed '/\"complete\"/s/true/false/' s4/report.json >cut/report.json");
  run("warpcheck check \"$TESTS/small_edited.so\" --device sim --subject divide --shard 4/4 "
      "--out edited; cp -r s4 stale; warpcheck check gone.cu --shard 4/4 --out stale");
  ASSERT_EQ(run("warpcheck merge s[1-4]"), 0) << output;
  run(check + "--shard 4/4 --strict --out strict");
  run(check + "--shard 4/4 --time-limit 99 --out patient");
  write("garbled/report.json", "{\"format\": 1");
  for (const auto& [last, complaint] : {std::pair{"", "shard 4/4 is missing"},
                                        {"s3", "given twice"},
                                        {"absent", "no such file"},
                                        {"reseeded", "--seed 2"},
                                        {"strict", "--strict"},
                                        {"patient", "--time-limit=99"},
                                        {"fifth", "5-shard"},
                                        {"other", "differ in their subjects"},
                                        {"edited", "different kernels"},
                                        {"stale", "no such file"},
                                        {"cut", "did not finish"},
                                        {"garbled", "is not a report"}}) {
    EXPECT_EQ(run(std::string("warpcheck merge s1 s2 s3 ") + last), 2) << last;
    EXPECT_THAT(output, HasSubstr(complaint));
    EXPECT_FALSE(std::filesystem::exists(folder / "warpcheck-out/junit.xml"));
  }
  EXPECT_EQ(run("warpcheck merge s1 s2 --out s1"), 2);
  EXPECT_TRUE(std::filesystem::exists(folder / "s1/report.json"));
}

TEST_F(Shards, ComeFromSlurmOrGoogleTestUnlessTheFlagSays) {
  const std::string check = " warpcheck check" + small + "--subject divide ";
  const std::string slurm =
      "SLURM_ARRAY_TASK_MIN=10 SLURM_ARRAY_TASK_MAX=16 SLURM_ARRAY_TASK_STEP=2 "
      "SLURM_ARRAY_TASK_ID=14 SLURM_ARRAY_TASK_COUNT=";
  ASSERT_EQ(run(slurm + "4" + check), 0);
  EXPECT_EQ(report().at("shard"), nlohmann::json({{"index", 3}, {"count", 4}}));
  EXPECT_THAT(output, HasSubstr("shard 3/4"));
  ASSERT_EQ(run("GTEST_TOTAL_SHARDS=2 GTEST_SHARD_INDEX=0 GTEST_SHARD_STATUS_FILE=said" + check),
            0);
  EXPECT_EQ(report().at("shard"), nlohmann::json({{"index", 1}, {"count", 2}}));
  EXPECT_TRUE(std::filesystem::exists(folder / "said"));
  ASSERT_EQ(run(slurm + "4" + check + "--shard 1/1"), 0);
  EXPECT_FALSE(report().contains("shard"));

  EXPECT_EQ(run(slurm + "3" + check), 2);
  EXPECT_EQ(run("GTEST_TOTAL_SHARDS=2 GTEST_SHARD_INDEX=2" + check), 2);
  for (const char* shard : {"0/4", "5/4", "1", "/", "1/2/3", "a/b", "1/99999999999"}) {
    EXPECT_EQ(run(check + "--shard " + shard), 2) << shard;
  }
}

TEST_F(Shards, FuzzDifferentCasesAndMergeTheirCorpora) {
  run_four("warpcheck fuzz" + small + "--subject multiply --jobs 1 --max-cases 60");
  ASSERT_EQ(run("warpcheck merge s? --corpus all"), 0) << output;
  int files = 0;
  for (const std::string shard : {"s1", "s2", "s3", "s4"})
    files += files_in(shard + "/corpus/multiply");
  EXPECT_GE(files, 4);
  EXPECT_EQ(files_in("all/multiply"), files);
  ASSERT_EQ(run("warpcheck fuzz" + small + "--subject multiply --corpus all --changed"), 0);
  EXPECT_THAT(output, HasSubstr("unchanged"));
}

}  // namespace
}  // namespace warpcheck
