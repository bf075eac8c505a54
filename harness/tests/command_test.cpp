// The command line: its exit statuses, and the files that it reads and writes.

#include "workspace.hpp"

namespace warpcheck {
namespace {

using testing::HasSubstr;
using Command = Workspace;

const std::string check_unruly = "CUDA_VISIBLE_DEVICES= warpcheck check \"$TESTS/unruly.so\" ";

const std::string two_equations = R"({"format": 1, "cases": [{"operation": "tridiagonal", "n": 2,
  "lower": [0, 3], "diag": [8, 8], "upper": [2, 0], "rhs": [12, 19]}]})";

TEST_F(Command, BadUsageIsStatusTwo) {
  for (const char* flags : {"", "chekc", "check --device cpu", "check --jobs 0", "check --seed -1",
                            "check absent.cu", "replay absent.json", "check --matrix absent.mtx",
                            "check --rhs b.mtx", "check --subject absent", "run -- ./absent"}) {
    EXPECT_EQ(run(std::string("warpcheck ") + flags), 2) << flags << '\n' << output;
  }
}

TEST_F(Command, AMissingGpuIsNeverAPass) {
  EXPECT_EQ(run(check_unruly + "--subject right --device gpu"), 3);
  EXPECT_EQ(result().at("verdict"), "not-run");
  EXPECT_EQ(run(check_unruly + "--subject on_gpu_only"), 3);
  EXPECT_EQ(run("CUDA_VISIBLE_DEVICES= warpcheck run --device gpu -- \"$TESTS/scale\" 8 0"), 3);
}

TEST_F(Command, ASubjectThatNeedsAGpuIsListedAndFailsNothing) {
  EXPECT_EQ(run(check_unruly + "--subject right --subject on_gpu_only"), 0);
  EXPECT_EQ(result(0).at("device"), "sim");
  EXPECT_EQ(result(1).at("verdict"), "not-run");
  EXPECT_THAT(output,
              HasSubstr("contract: double values, int indices, batches(1, 9), sizes(1, 1)"));
}

TEST_F(Command, NoCaseIsNoPass) {
  EXPECT_EQ(run(check_unruly + "--subject right --skip-sweep --random-cases 0"), 3);
  EXPECT_EQ(result().at("verdict"), "not-run");
}

TEST_F(Command, APreloadThatFailedIsNoPass) {
  write("broken/lib/warpcheck/libsimulator.so", "not a library");
  write("broken/lib/warpcheck/libdriver.so", "not a library");
  EXPECT_EQ(run("WARPCHECK_PREFIX=broken " + check_unruly + "--subject right --device sim"), 3);
  EXPECT_THAT(output, HasSubstr("the simulator was not preloaded"));
}

TEST_F(Command, AFileIsCompiledWithItsFlagsFromAPrefixWithASpace) {
  write("my headers/divide.h", "double divide(double, double);\n");
  write("divide.cpp", "double divide(double a, double b) { return a / b; }\n");
  write("my kernel.cu", R"(#include <warpcheck/warpcheck.hpp>
    #include "divide.h"
    const auto subject = warpcheck::tridiagonal<double>(NAME).sizes(1, 1).batches(1, 1)
      .accepts(warpcheck::Memory::pageable).run([](const auto& a) { *a.x = divide(*a.rhs, *a.diag); });
    )");
  EXPECT_EQ(run(R"(mkdir -p 'my libs' moved/bin moved/lib/warpcheck
    c++ -shared -fPIC divide.cpp -o 'my libs/libdivide.so'
    cp -r "$TESTS/../include" moved; cp "$TESTS/../bin/warpcheck" moved/bin
    cp "$TESTS"/../lib/warpcheck/lib{simulator,driver}.so moved/lib/warpcheck
    moved/bin/warpcheck check -I 'my headers' 'my kernel.cu' '-DNAME="named"' -L 'my libs' -ldivide --device sim)"),
            0)
      << output;
  EXPECT_EQ(result().at("subject"), "named");
}

TEST_F(Command, ACompilerErrorIsShownAsItIs) {
  write("typo.cu", "__global__ void kernel() { undeclared = 1; }\n");
  EXPECT_EQ(run("warpcheck check typo.cu"), 2);
  EXPECT_THAT(output, HasSubstr("typo.cu(1): error: identifier \"undeclared\" is undefined"));
}

TEST_F(Command, AContractThatMakesNoSenseIsBadInput) {
  write("s.cpp", R"(#include <warpcheck/warpcheck.hpp>
    const auto s = warpcheck::spmv<float>("s").accepts("rhs", warpcheck::any_memory).run([](auto&) {});
    )");
  EXPECT_EQ(run("warpcheck check s.cpp"), 2);
  EXPECT_THAT(output,
              HasSubstr("accepts(\"rhs\", ...) names none of row_ptr, col_ind, values, x, y"));
}

TEST_F(Command, ReplayWithNoFileUsesTheShippedKernels) {
  write("case.json", two_equations);
  EXPECT_EQ(run("warpcheck replay case.json --device sim --verbose"), 0);
  EXPECT_THAT(output, HasSubstr("pass tridiagonal_f64 [simulator]  1 case"));
  EXPECT_THAT(output, HasSubstr("expected x = [1, 2]"));
}

TEST_F(Command, AMalformedCaseIsStatusTwo) {
  write("case.json", R"({"format": 1, "cases": [{"operation": "tridiagonal", "n": -2}]})");
  EXPECT_EQ(run("warpcheck replay case.json"), 2);
  EXPECT_THAT(output, HasSubstr("case.json: cases[0].n: must be from 0 to"));
}

TEST_F(Command, AMatrixServesEveryOperationThatItFits) {
  write("A.mtx", "%%MatrixMarket matrix array real general\n2 2\n8\n3\n2\n8\n");
  write("b.mtx", "%%MatrixMarket matrix array real general\n2 1\n12\n19\n");
  EXPECT_EQ(run("warpcheck check --matrix A.mtx --rhs b.mtx --block 2x1 --device sim -v --subject "
                "'[ist]*f64*'"),
            0);
  EXPECT_THAT(output, HasSubstr("expected y = [134, 188]"));
  EXPECT_THAT(output, HasSubstr("expected x = [1, 2]"));
  EXPECT_THAT(
      output,
      HasSubstr("not run ilu0_f64_i32 [simulator]  ilu0 needs a square matrix of square blocks"));

  EXPECT_EQ(run(check_unruly + "--matrix A.mtx --subject right"), 3);
  EXPECT_EQ(result().at("reason"), "it does not take n = 2");
  EXPECT_EQ(run("warpcheck check --matrix A.mtx --block 2by2"), 2);
  EXPECT_EQ(run("warpcheck check --matrix b.mtx --rhs A.mtx"), 2);
}

TEST_F(Command, AnAmgxSystemBringsItsRightHandSide) {
  write("A.mtx",
        "%%MatrixMarket matrix coordinate real general\n%%NVAMG 1 1 diagonal sorted rhs\n"
        "2 2 2\n1 2 2\n2 1 3\n8\n8\n2\n12\n19\n");
  EXPECT_EQ(run("warpcheck check --matrix A.mtx --device sim -v --subject tridiagonal_f64"), 0);
  EXPECT_THAT(output, HasSubstr("expected x = [1, 2]"));
}

TEST_F(Command, AMatrixWithAZeroPivotMustBeRefused) {
  write("A.mtx", "%%MatrixMarket matrix array real general\n2 2\n0\n1\n1\n1\n");
  EXPECT_EQ(run("warpcheck check --matrix A.mtx --block 2 --device sim --subject ilu0_f64_i32"), 0);
  EXPECT_THAT(output, HasSubstr("expected a refusal: block row 0 has a zero pivot"));
}

TEST_F(Command, AMatrixServesDiluAndBothKindsOfJacobi) {
  write("A.mtx", "%%MatrixMarket matrix array real general\n2 2\n2\n4\n1\n4\n");
  write("b.mtx", "%%MatrixMarket matrix array real general\n2 1\n4\n12\n");
  EXPECT_EQ(run("warpcheck check --matrix A.mtx --rhs b.mtx --device sim -v --subject '[dj]*f64*'"),
            0);
  EXPECT_THAT(output, HasSubstr("expected x = [1, 2]"));
  EXPECT_THAT(output, HasSubstr("expected x = [2, 3]"));
  EXPECT_THAT(output, HasSubstr("expected inverses = [0.5, 0.25]"));
}

TEST_F(Command, ACaseOfInversesIsExportedAsSuchAndReplayedOnAnyJacobi) {
  write("d.json", R"({"format": 1, "cases": [{"operation": "jacobi", "writes_inverses": true,
    "n_var": 2, "row_ptr": [0, 1], "col_ind": [0], "values": [2, 1, 4, 3]}]})");
  ASSERT_EQ(run("warpcheck export d.json --out ."), 0) << output;
  EXPECT_THAT(output, HasSubstr("wrote ./d.cu\nwrote ./d-A.mtx\n"));
  EXPECT_THAT(read("d.cu"), HasSubstr("is_right(fetch(a.inverses, 4), {{0, 1.5L, "));
  EXPECT_EQ(run("warpcheck replay d.json --device sim -v"), 0);
  EXPECT_THAT(output, HasSubstr("expected inverses = [1.5, -0.5, -2, 1]"));
  EXPECT_THAT(output, HasSubstr("expected x = [1, -1]"));
}

TEST_F(Command, AnExportedSequenceMovesVectorsAndGoesBackToTheFirstBuffers) {
  ASSERT_EQ(run("warpcheck export '" WARPCHECK_TESTS_SOURCE "/format_1/lifetimes.json' --out ."),
            0);
  run(R"(grep -o 'a\.[a-z_]* = allocate\|Arguments call_2 = a\|^  a = call_2' lifetimes.cu |
         sed 's/ = allocate//' | xargs)");
  EXPECT_EQ(output,
            "a.row_ptr a.col_ind a.values a.x a.y a.x Arguments call_2 = a "
            "a.row_ptr a.col_ind a.values a.x a.y a = call_2\n");
}

TEST_F(Command, ALaunchThatFailsIsPlacedAtItsOwnLine) {
  write("grid.cu", R"(#include <warpcheck/spmv.hpp>
    __global__ void idle() {}
    const auto subject = warpcheck::spmv<double>("no_grid").sizes(1, 1).block_sizes(1, 1).run(
        [](const auto&) { idle<<<0, 32>>>(); });)");
  EXPECT_EQ(run("warpcheck check grid.cu --device sim"), 1);
  EXPECT_THAT(output, HasSubstr("grid.cu:4\n"));
  EXPECT_EQ(result().at("findings").at(0).at("line"), 4);
}

TEST_F(Command, HostCodeInATemplateIsPlacedInItsOwnFile) {
  write("early.cu", R"(#include <warpcheck/tridiagonal.hpp>
    __global__ void divide(const double* rhs, const double* diag, double* x) { *x = *rhs / *diag; }
    template <int> struct Solve {
      template <class Arguments> void operator()(const Arguments& a) const {
        divide<<<1, 1>>>(a.rhs, a.diag, a.x);
        *a.x += 0.0;
      }
    };
    const auto subject = warpcheck::tridiagonal<double>("early").sizes(1, 1).batches(1, 1)
      .accepts(warpcheck::Memory::managed).run(Solve<0>{});)");
  EXPECT_EQ(run("warpcheck check early.cu --device sim"), 1);
  EXPECT_EQ(kinds(), "stream-race");
  EXPECT_THAT(output, HasSubstr("/early.cu:6\n"));
}

TEST_F(Command, KeepNamesACaseAndReplacesNone) {
  write("case.json", two_equations);
  EXPECT_EQ(run("warpcheck keep case.json --name two --url https://example.org/1 --into kept"), 0);
  const std::string kept = read("kept/two/case.json");
  EXPECT_EQ(nlohmann::json::parse(kept).at("url"), "https://example.org/1");
  EXPECT_EQ(run("warpcheck keep case.json --name two --into kept"), 2);
  EXPECT_EQ(read("kept/two/case.json"), kept);
  EXPECT_EQ(run("warpcheck keep case.json --name ../two --into kept"), 2);
  EXPECT_FALSE(std::filesystem::exists(folder / "two"));
}

TEST_F(Command, AnExportedReproducerFailsUntilItsKernelIsRight) {
  write("two.json", two_equations);
  ASSERT_EQ(run("warpcheck export two.json --out ."), 0);
  EXPECT_EQ(run("warpcheck check --matrix two-A.mtx --rhs two-rhs.mtx --subject tridiagonal_f64 "
                "--device sim -v"),
            0);
  EXPECT_THAT(output, HasSubstr("expected x = [1, 2]"));

  std::string source = read("two.cu");
  const std::string hole = "// Call the kernel here.";
  source.replace(
      source.find(hole), hole.size(),
      R"(if (std::getenv("RIGHT")) cudaMemcpy(a.x, std::vector<T>{1, 2}.data(), 16, cudaMemcpyDefault);)");
  write("two.cu", source);
  ASSERT_EQ(run("'" WARPCHECK_NVCC "' -cudart shared -arch=compute_75 two.cu"), 0) << output;
  EXPECT_EQ(run("warpcheck run -- ./a.out"), 1);
  EXPECT_THAT(output, HasSubstr("entry 1 is nan, not 2"));
  EXPECT_EQ(run("RIGHT=1 warpcheck run -- ./a.out"), 0) << output;
}

}  // namespace
}  // namespace warpcheck
