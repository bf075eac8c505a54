// With one worker and a limit on cases, a run depends on its seed alone.

#include "fixture.hpp"

namespace warpcheck {
namespace {

class Fuzz : public Measuring {
 protected:
  int fuzz(const std::string& arguments, int cases) {
    return run("warpcheck fuzz " + arguments + " --jobs 1 --time 550 --max-cases " +
               std::to_string(cases));
  }

  void expect_found(const std::string& subject) {
    ASSERT_EQ(fuzz(rare + "--max-failures 1 --subject " + subject, 20'000), 1) << output;
    const std::string file = result().at("findings").at(0).at("case_file");
    EXPECT_EQ(run("warpcheck replay warpcheck-out/" + file + rare + "--subject " + subject), 1);
  }
};

TEST_F(Fuzz, FindsOneRowLength) {
  expect_found("rare_row_length");
  EXPECT_THAT(output, HasSubstr("row_ptr = [0, 173]"));
}

TEST_F(Fuzz, FindsOneNumberOfRows) { expect_found("rare_row_count"); }
TEST_F(Fuzz, FindsAProductOfSizes) { expect_found("rare_scalar_rows"); }
TEST_F(Fuzz, FindsADifferenceOfSizes) { expect_found("rare_halo_width"); }
TEST_F(Fuzz, FindsOneShapeOfBatch) { expect_found("rare_shape"); }

// A search can lose its way between one condition and the next, which one seed would seldom show.
TEST_F(Fuzz, FindsFourConditionsAtOnceWhateverTheSeed) {
  for (int seed = 1; seed <= 8; ++seed) {
    const std::string arguments =
        rare + "--max-failures 1 --subject rare_conjunction --seed " + std::to_string(seed);
    ASSERT_EQ(fuzz(arguments, 10'000), 1) << output;
    std::filesystem::remove_all(folder / "warpcheck-out");
  }
}

TEST_F(Fuzz, FindsOneValue) {
  expect_found("rare_value");
  EXPECT_THAT(output, HasSubstr("1234.5"));
}

TEST_F(Fuzz, FoldsRepeatsOfAFaultButNotTwoFaults) {
  ASSERT_EQ(fuzz(rare + "--subject two_faults", 1'500), 1) << output;
  EXPECT_EQ(files_in("warpcheck-out/failures"), 2) << output;
  EXPECT_THAT(output, HasSubstr("failed in the same way"));
}

TEST_F(Fuzz, ResumesFromItsCorpusAndCanMinimizeIt) {
  const std::string multiply = small + "--subject multiply --corpus corpus --coverage";
  ASSERT_EQ(fuzz(multiply, 300), 0) << output;
  const nlohmann::json reached = report().at("coverage");
  ASSERT_EQ(fuzz(small + "--subject multiply --corpus other --seed 2", 300), 0);
  ASSERT_EQ(run("cd corpus/multiply && cp ../../other/multiply/*.json . && files=(*.json) && "
                "cp \"${files[0]}\" mine.json && echo '{' >0123456789abcdef.json"),
            0);
  const int before = files_in("corpus/multiply");

  ASSERT_EQ(run("warpcheck fuzz --minimize" + multiply), 0) << output;
  EXPECT_EQ(result().at("cases"), before - 1);
  EXPECT_THAT(output, HasSubstr("0123456789abcdef.json"));
  EXPECT_LT(files_in("corpus/multiply"), before);
  EXPECT_EQ(read("corpus/multiply/0123456789abcdef.json"), "{\n");
  EXPECT_EQ(run("warpcheck replay corpus/multiply/mine.json" + small), 0);
  ASSERT_EQ(run("warpcheck fuzz --time 0" + multiply), 0);
  EXPECT_EQ(report().at("coverage"), reached);
}

TEST_F(Fuzz, ItsCorpusSurvivesAKill) {
  const std::string multiply = "warpcheck fuzz" + small + "--subject multiply --jobs 1 ";
  ASSERT_EQ(run(multiply + "--time 500 & fuzzer=$!\n"
                           "until compgen -G 'warpcheck-out/corpus/multiply/*.json'; do\n"
                           "  kill -0 $fuzzer || exit; sleep 0.05\n"
                           "done\n"
                           "kill -KILL $fuzzer; wait $fuzzer"),
            137);
  EXPECT_EQ(report().at("complete"), false);
  ASSERT_EQ(run(multiply + "--time 0"), 0) << output;
  EXPECT_EQ(result().at("cases"), files_in("warpcheck-out/corpus/multiply"));
}

TEST_F(Fuzz, AFailureStaysInTheCorpusThoughTheKernelsAreUnchanged) {
  const std::string subject = rare + "--subject rare_row_length --max-failures 1 ";
  ASSERT_EQ(fuzz(subject + "--changed", 1), 0) << output;
  ASSERT_EQ(fuzz(subject, 20'000), 1) << output;
  const int files = files_in("warpcheck-out/corpus/rare_row_length");
  EXPECT_EQ(fuzz(subject + "--changed", 1), 1) << output;
  EXPECT_THAT(output, HasSubstr("unchanged"));
  EXPECT_EQ(files_in("warpcheck-out/corpus/rare_row_length"), files);
}

TEST_F(Fuzz, SubjectsWithLikeNamesHaveTheirOwnCorporaAndReplays) {
  write("like.cu", R"(
    #include <warpcheck/warpcheck.hpp>
    const auto a = warpcheck::spmv<double>("A'x").run([](const auto&) {});
    const auto b = warpcheck::spmv<double>("A\nx").run([](const auto&) {});)");
  ASSERT_EQ(fuzz("like.cu --device sim --max-failures 1", 20), 1) << output;
  const std::string replay = result(1).at("findings").at(0).at("replay");
  EXPECT_THAT(output, HasSubstr(replay));
  EXPECT_EQ(run(replay), 1) << output;
  run("ls warpcheck-out/corpus | wc -l");
  EXPECT_EQ(output, "2\n");
}

TEST_F(Fuzz, AnEmptyCorpusAndNoTimeIsNoPass) {
  EXPECT_EQ(run("warpcheck fuzz --time 0" + small), 3);
}

TEST_F(Fuzz, SpendsItsTimeOnChangedKernelsAlone) {
  const auto only_replayed = [&](int index) {
    return result(index).at("notes").dump().find("unchanged") != std::string::npos;
  };
  ASSERT_EQ(fuzz(small + "--changed", 100), 0) << output;
  EXPECT_FALSE(only_replayed(0) || only_replayed(1));
  EXPECT_THAT(output, testing::ContainsRegex("no case launched the changed kernel .*multiply<1>"));

  ASSERT_EQ(fuzz("\"$TESTS/small_moved.so\" --device sim --changed", 100), 0) << output;
  EXPECT_TRUE(only_replayed(0) && only_replayed(1)) << output;
  EXPECT_THAT(output, Not(HasSubstr("the changed kernel")));
  EXPECT_EQ(result(0).at("cases"), files_in("warpcheck-out/corpus/multiply"));

  ASSERT_EQ(fuzz("\"$TESTS/small_edited.so\" --device sim --changed", 100), 0) << output;
  EXPECT_TRUE(only_replayed(0));
  EXPECT_FALSE(only_replayed(1));
  EXPECT_THAT(output,
              HasSubstr("small_kernels.cu: " + std::to_string(line_of("new and dead")) + "\n"));
}

TEST_F(Fuzz, WithoutGuidanceItKeepsNothingAndComparesRepeats) {
  ASSERT_EQ(fuzz(small + "--subject multiply --unguided --repeat", 100), 0) << output;
  EXPECT_GT(result().at("cases"), 0);
  EXPECT_THAT(output, Not(HasSubstr("different bits")));
  EXPECT_FALSE(std::filesystem::exists(folder / "warpcheck-out/corpus"));

  ASSERT_EQ(fuzz(rare + "--subject erratic_rounding --unguided --repeat", 100), 0) << output;
  EXPECT_THAT(output, HasSubstr("different bits"));
}

}  // namespace
}  // namespace warpcheck
