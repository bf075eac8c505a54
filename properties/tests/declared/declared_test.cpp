// Every command, on operations that the harness does not know.

#include "tests/workspace.hpp"

namespace warpcheck {
namespace {

using testing::HasSubstr;
using testing::Not;

class Declared : public Workspace {
 protected:
  int command(const std::string& words, const std::string& subject) {
    return run("warpcheck " + words + " \"$TESTS/declared_operations.so\" --device sim --subject " +
               subject);
  }

  /// The correct subject passes. Its faulty twin is shrunk to that case, which replays.
  void expect_told_apart(const std::string& name, const std::string& counterexample) {
    EXPECT_EQ(command("check", name), 0) << output;
    EXPECT_GT(result().at("cases"), 300);
    ASSERT_EQ(command("check --max-failures 1", name + "_faulty"), 1) << output;
    EXPECT_THAT(output, HasSubstr(counterexample));
    ASSERT_EQ(run("warpcheck keep warpcheck-out/failures/*-1.json --name kept --into cases"), 0)
        << output;
    EXPECT_EQ(command("replay cases/kept/case.json", name + "_faulty"), 1) << output;
    EXPECT_EQ(command("replay cases/kept/case.json", name), 0) << output;
  }
};

TEST_F(Declared, AHaloExchange) { expect_told_apart("halo", "list = [0, 0]"); }
TEST_F(Declared, TheBlockDiagonal) { expect_told_apart("diagonal", "places[0] is 0, not -1"); }
TEST_F(Declared, AWellCoupling) { expect_told_apart("wells", "B.row_ptr = [0, 1]"); }
TEST_F(Declared, AColouring) { expect_told_apart("colouring", "has the colour of a neighbour"); }

TEST_F(Declared, AVariantOfABuiltInOperation) {
  expect_told_apart("variant", "row_ptr = [0, 1]");
  EXPECT_EQ(command("check", "variant_f32"), 0) << output;
}

TEST_F(Declared, AFrozenCaseOpensAndIsExportedWithItsResult) {
  const std::string file = "'" WARPCHECK_FROZEN_CASES "/declared/halo.json'";
  EXPECT_EQ(command("replay " + file, "halo"), 0) << output;
  EXPECT_EQ(run("warpcheck export " + file + " --out exported"), 2);
  EXPECT_THAT(output, HasSubstr("\"halo\""));
  ASSERT_EQ(run("warpcheck export " + file + " \"$TESTS/declared_operations.so\" --out exported"),
            0)
      << output;
  EXPECT_THAT(read("exported/halo-expected-field.mtx"), testing::EndsWith("1\n32\n"));
  EXPECT_THAT(read("exported/halo-expected-sent.mtx"), testing::EndsWith("2\n2\n"));
}

TEST_F(Declared, AUsersMatrixServes) {
  write("A.mtx", "%%MatrixMarket matrix coordinate real general\n2 2 2\n1 2 5\n2 2 7\n");
  EXPECT_EQ(command("check --matrix A.mtx", "diagonal"), 0) << output;
  EXPECT_EQ(command("check --matrix A.mtx", "diagonal_faulty"), 1) << output;
  EXPECT_THAT(read("warpcheck-out/report.html"), HasSubstr("expected places"));
}

TEST_F(Declared, TheFuzzerFindsAFault) {
  EXPECT_EQ(command("fuzz --max-cases 300", "wells_faulty"), 1) << output;
  EXPECT_EQ(command("fuzz --max-cases 300", "halo"), 0) << output;
}

TEST_F(Declared, MutantsAreKilled) {
  EXPECT_EQ(command("mutate --sample 6", "wells"), 0) << output;
  EXPECT_THAT(output, HasSubstr("killed"));
}

TEST_F(Declared, AMistakeIsNamedAndIsNoFindingAgainstTheSubject) {
  const std::string check = " warpcheck check \"$TESTS/bad_declarations.so\" --device sim";
  ASSERT_EQ(run(check), 0) << output;
  for (const auto& [mistake, cause] : std::map<std::string, std::string>{
           {"unknown_size", R"(operand "x": there is no size "lenght")"},
           {"unsuited", ".lower() does not suit it"},
           {"wrong_type", "must be declared with the type T"},
           {"forgotten", "is in no call of declare()"},
           {"no_output", "it has no output"},
           {"twice", "it is declared twice"},
           {"throws", "the reference threw: no such luck"},
           {"aborts", "the reference"},
           {"overruns", "the reference writes outside"},
           {"unwritten", "the reference leaves y[0] unwritten"},
           {"accumulates", "an output's old value"}}) {
    EXPECT_EQ(run(std::string("MISTAKE=").append(mistake).append(check)), 2) << mistake << '\n'
                                                                             << output;
    EXPECT_THAT(output, HasSubstr(cause));
    EXPECT_THAT(output, Not(HasSubstr("FAIL")));
  }
}

}  // namespace
}  // namespace warpcheck
