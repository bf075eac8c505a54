#include "fixture.hpp"

namespace warpcheck {
namespace {

class Mutate : public Measuring {
 protected:
  /// The changes that survived on a line, among those that cases reach or those that none does.
  std::string survivors(const std::string& words, bool reached) const {
    std::string all;
    const nlohmann::json listed = report().at("mutation").at("survivors");
    for (const nlohmann::json& each : listed) {
      if (each.at("line") != line_of(words) || each.at("reached") != reached) continue;
      all += each.at("change").get<std::string>() + "\n";
    }
    return all;
  }
};

TEST_F(Mutate, KillsFaultsAndListsWhatIsHarmlessOrUnreached) {
  ASSERT_EQ(run("warpcheck mutate" + small), 0) << output;
  // The copy of the kernel that is never launched shows which mutants there are.
  for (const auto& [line, change] : {std::pair{"needed barrier", "barrier removed"},
                                     {"shuffle", "shuffle from the next lane"},
                                     {"shuffle", "operator add made sub"},
                                     {"atomic", "atomic made plain"},
                                     {"atomic", "comparison ne made eq"},
                                     {"store", "store dropped"},
                                     {"store", "index off by one"}}) {
    EXPECT_THAT(survivors(line, false), HasSubstr(change));
    EXPECT_THAT(survivors(line, true), Not(HasSubstr(change)));
  }
  EXPECT_THAT(survivors("needless fence", true), HasSubstr("fence removed"));
  EXPECT_THAT(survivors("dead", false), HasSubstr("store dropped"));
  EXPECT_EQ(result().at("mutants").get<std::size_t>(),
            result().at("killed").get<std::size_t>() + result().at("survivors").size());
  EXPECT_THAT(output, HasSubstr("small_kernels.cu:" + std::to_string(line_of("needless fence"))));
}

TEST_F(Mutate, AConventionalTestMissesWhatOnlyTheCheckersSee) {
  ASSERT_EQ(run("warpcheck mutate" + small + "--subject divide --min-score 100"), 0) << output;
  const int mutants = result().at("mutants");
  EXPECT_EQ(result().at("killed"), mutants);
  EXPECT_EQ(run("warpcheck mutate" + small + "--subject divide --min-score 100 --conventional"), 1);
  EXPECT_EQ(result().at("mutants"), mutants);
  EXPECT_THAT(survivors("guard", true), HasSubstr("comparison ge made gt"));
}

TEST_F(Mutate, ShardsOfASampleAddUpToIt) {
  const std::string mutate = "warpcheck mutate" + small + "--sample 21 --seed 5 --thorough ";
  ASSERT_EQ(run(mutate + "--out whole && " + mutate + "--shard 1/2 --out a && " + mutate +
                "--shard 2/2 --out b && warpcheck merge a b"),
            0)
      << output;
  EXPECT_EQ(report()["mutation"].at("mutants"), 21);
  EXPECT_EQ(report("a")["mutation"].at("mutants"), 11);
  for (const char* field : {"killed", "cases"}) {
    EXPECT_EQ(result().at(field), report("whole")["results"][0].at(field));
  }
}

TEST_F(Mutate, ASubjectThatFailsUnchangedGetsNoScore) {
  EXPECT_EQ(run("warpcheck mutate" + small + "--subject divide --instruction-budget 3"), 1);
  EXPECT_EQ(kinds(), "hang");
  EXPECT_FALSE(result().contains("killed"));
}

}  // namespace
}  // namespace warpcheck
