#include "cases/case_file.hpp"

#include <gmock/gmock.h>

#include <bit>
#include <cmath>

#include "cases/files.hpp"
#include "formats/input_error.hpp"
#include "planned_cases.hpp"

namespace warpcheck {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pair;
using testing::ThrowsMessage;

const Problem& problem_in(const CaseFile& file, std::size_t saved = 0, std::size_t call = 0) {
  return file.cases.at(saved).calls.at(call).problem;
}

/// For a subject that takes every option.
Vector result_of(const Problem& problem) {
  const Features options = {"any_index_base", "any_block_order",   "in_place_or_not",
                            "relaxation",     "alpha_beta",        "unsorted_columns",
                            "halo",           "duplicate_entries", "spare_capacity",
                            "any_increments", "either_triangle"};
  Contract contract = contract_of(problem.operation().name, options);
  if (problem.flags.contains("writes_inverses")) contract.features.insert("writes_inverses");
  const auto values = expectation_of(problem, contract).solution.value;
  return {values.begin(), values.end()};
}

std::string file_with(const std::string& fields) {
  return R"({"format": 1, "cases": [{"operation": "spmv", )" + fields + "}]}";
}

const std::string one_by_one = R"("row_ptr": [0, 1], "col_ind": [0], "values": [2], "x": [3])";

void expect_every_field(const CaseFile& file) {
  EXPECT_EQ(file.name, "every_field");
  EXPECT_EQ(file.url, "https://example.org/reports/1");
  EXPECT_EQ(file.note, "Uses each field of the format once.");
  EXPECT_EQ(file.subject, "my_matvec");
  EXPECT_EQ(file.value_type, Scalar::f32);
  EXPECT_EQ(file.index_type, Scalar::u64);
  EXPECT_THAT(file.findings, ElementsAre(Kind::misrouted, Kind::out_of_bounds));
  EXPECT_TRUE(file.known_failure && file.simulator_only);
  ASSERT_EQ(file.cases.size(), 5);

  const auto& spmv = problem_in(file);
  EXPECT_THAT(spmv.flags, ElementsAre("column_major", "one_based"));
  EXPECT_THAT(spmv.matrix().row_ptr, ElementsAre(0, 2));
  EXPECT_THAT(spmv.matrix().col_ind, ElementsAre(1, 0));
  EXPECT_THAT(spmv.matrix().values, ElementsAre(1, 0, 0, 0, 2, 0, 0, 0, 3, 0, 0, 0));
  // 2 (1 * 4 + 3 * 3) - 1, and 2 (2 * 5) - 7.
  EXPECT_THAT(result_of(spmv), ElementsAre(25, 13));

  const Case& calls = file.cases[0].calls;
  ASSERT_EQ(calls.size(), 5);
  EXPECT_THAT(calls[0].memory, ElementsAre(Pair("x", Memory::managed), Pair("y", Memory::pinned)));
  EXPECT_THAT(calls[2].offsets, ElementsAre(Pair("y", 1)));
  EXPECT_TRUE(calls[2].busy_stream && !calls[3].busy_stream && calls[3].offsets.empty());
  EXPECT_TRUE(calls[1].step == Step::apply && calls[2].step == Step::update &&
              calls[3].step == Step::again && calls[4].step == Step::fresh);
  EXPECT_THAT(problem_in(file, 0, 2)["x"], ElementsAre(0, 0, 0, 1, 0, 0));
  EXPECT_EQ(problem_in(file, 0, 2)["values"], Vector(12, 1));
  EXPECT_TRUE(calls[4].invalid_argument->argument == "col_ind" &&
              calls[4].invalid_argument->index == 1 && calls[4].invalid_argument->value == 9);

  const auto& systems = problem_in(file, 1);
  EXPECT_TRUE(systems.size("n") == 2 && systems.size("batch") == 2 &&
              systems.padding.at("stride") == 1 && systems.flags.contains("in_place"));
  EXPECT_TRUE(std::isnan(systems["lower"][2]) && systems["lower"][3] == 3);
  EXPECT_EQ(systems["upper"][1], -INFINITY);
  EXPECT_EQ(std::bit_cast<std::uint64_t>(systems["upper"][3]), 0x7ff8000000000001);
  EXPECT_TRUE(std::signbit(systems["rhs"][2]) && !std::signbit(systems["rhs"][3]));
  EXPECT_EQ(file.cases[1].calls[0].memory.at("diag"), Memory::registered);

  const auto& ilu0 = problem_in(file, 2);
  EXPECT_TRUE(ilu0.scalars.at("relaxation") == 0.5 && ilu0.flags.contains("in_place") &&
              problem_in(file, 2, 1).flags.empty());
  EXPECT_THAT(ilu0["rhs"], ElementsAre(2, 3));
  EXPECT_FALSE(file.cases[2].calls[1].invalid_argument->value);
  EXPECT_EQ(problem_in(file, 3).leading * problem_in(file, 3).leading_row_length, 8);
  EXPECT_EQ(problem_in(file, 4).leading, 5);
}

TEST(CaseFile, FormatOneOpensWhole) {
  expect_every_field(read_case_file(WARPCHECK_TESTS_SOURCE "/format_1/every_field.json"));
}

TEST(CaseFile, WritingLosesNothing) {
  const CaseFile file = read_case_file(WARPCHECK_TESTS_SOURCE "/format_1/every_field.json");
  expect_every_field(parse_case_file(to_text(file), "written"));
}

/// The sample as it is, and as it comes back when written.
std::vector<CaseFile> read_and_reread(const std::string& sample) {
  const CaseFile file = read_case_file(WARPCHECK_TESTS_SOURCE "/format_1/" + sample);
  return {file, parse_case_file(to_text(file), "written")};
}

TEST(CaseFile, FormatOneOfDiluOpensWhole) {
  for (const CaseFile& file : read_and_reread("dilu.json")) {
    const auto& dilu = problem_in(file);
    EXPECT_THAT(dilu.flags, ElementsAre("column_major", "in_place", "one_based"));
    // M = [[2, 2, 4], [1, 3, 4], [2, 3, 6]], and then twice that.
    EXPECT_THAT(result_of(dilu), ElementsAre(0.5, 1, 1.5));
    EXPECT_THAT(result_of(problem_in(file, 0, 1)), ElementsAre(0.25, 0.5, 0.75));
    EXPECT_THAT(file.cases[0].calls[0].memory, ElementsAre(Pair("x", Memory::managed)));
    EXPECT_EQ(problem_in(file, 1).leading, 4);
  }
}

TEST(CaseFile, FormatOneOfEachOtherOperationOpensWhole) {
  const std::vector<Vector> results = {{1, 8, 10},   {6, 10},  {0.5, 2},     {1, 1},
                                       {1, 2, 3, 4}, {11, -2}, {5},          {7, 10},
                                       {10, 14},     {5, 1},   {1, 3, 2, 4}, {1, 9}};
  for (const CaseFile& file : read_and_reread("operations.json")) {
    ASSERT_EQ(file.cases.size(), results.size());
    for (std::size_t i = 0; i < results.size(); ++i)
      EXPECT_EQ(result_of(problem_in(file, i)), results[i]) << i;
    EXPECT_THAT(problem_in(file).flags, ElementsAre("duplicate_entries", "spare_capacity"));
    EXPECT_THAT(problem_in(file).padding, ElementsAre(Pair("incx", 1), Pair("incy", 2)));
  }
}

TEST(CaseFile, FormatOneOfJacobiOpensWhole) {
  for (const CaseFile& file : read_and_reread("jacobi.json")) {
    EXPECT_TRUE(problem_in(file).flags.contains("in_place"));
    EXPECT_THAT(result_of(problem_in(file)), ElementsAre(0.5, 1, 1.5, 2));
    // The inverse of [[2, 1], [4, 3]], column by column.
    EXPECT_THAT(result_of(problem_in(file, 1)), ElementsAre(1.5, -2, -0.5, 1));
    EXPECT_THAT(file.cases[1].calls[0].memory, ElementsAre(Pair("inverses", Memory::pinned)));
    EXPECT_EQ(problem_in(file, 2).leading, 4);
  }
}

TEST(CaseFile, FormatOneOfMovedVectorsAndTwoObjectsOpensWhole) {
  for (const CaseFile& file : read_and_reread("lifetimes.json")) {
    const Case& calls = file.cases.at(0).calls;
    EXPECT_THAT(calls.at(1).moved, ElementsAre("x"));
    EXPECT_TRUE(calls.at(2).moved.empty());
    EXPECT_THAT(predecessors(calls), ElementsAre(std::nullopt, 0U, std::nullopt, 1U));
    EXPECT_THAT(problem_in(file, 0, 3)["values"], ElementsAre(2));
  }
}

TEST(CaseFile, EveryDoubleComesBackToTheBit) {
  Vector x = {0.0, -0.0, 0.1, 1e15, 1e300, 5e-324, -0x1p63, 0x1p64, INFINITY, -INFINITY, -NAN};
  Random random(1);
  while (x.size() < 2000) x.push_back(std::bit_cast<double>(random.bits()));
  Problem problem = problem_of("spmv", one_by_one);
  problem.sizes["block_cols"] = std::ssize(x);
  problem.set("x", x);
  const CaseFile file{.cases = {{{{problem}}}}};

  const Vector read = problem_in(parse_case_file(to_text(file), "written"))["x"];
  EXPECT_EQ(pack(Scalar::f64, read), pack(Scalar::f64, x));
}

TEST(CaseFile, TypedMinusZeroKeepsItsSign) {
  const auto file =
      parse_case_file(file_with(R"("row_ptr": [0, 0], "col_ind": [], "x": [-0])"), "");
  EXPECT_TRUE(std::signbit(problem_in(file)["x"][0]));
}

TEST(CaseFile, ByteOrderMarkCrlfAndCommentsChangeNothing) {
  const std::string saved =
      "\xef\xbb\xbf// from the report\r\n{\"format\": 1, /* ü */\r\n\t\"cases\": "
      "[{\"operation\": \"spmv\",\r\n" +
      one_by_one + "}]} // end";
  EXPECT_EQ(to_text(parse_case_file(saved, "")),
            to_text(parse_case_file(file_with(one_by_one), "")));
}

TEST(CaseFile, AMalformedFileNamesTheFieldAndTheCause) {
  const std::string pattern = R"("row_ptr": [0, 1], "col_ind": [0], )";
  const std::vector<std::pair<std::string, std::string>> faults = {
      {"", "f.json: parse error at line 1"},
      {"{\n\"format\": 1,\n}", "f.json: parse error at line 3"},
      {"[1]", "f.json: must hold one JSON object"},
      {std::string("\xff\xfe{\0", 4), "f.json: is UTF-16"},
      {std::string(99, '['), "nested too deeply"},
      {R"({"cases": []})", "f.json: format: is missing"},
      {R"({"format": 2})", "format: is 2, and this warpcheck reads up to 1"},
      {R"({"format": 1, "cases": []})", "cases: is empty"},
      {R"({"format": 1, "findings": ["wrong"]})", R"(findings: "wrong" is not a kind)"},
      {R"({"format": 1, "cases": [{"operation": "lu"}]})",
       R"(cases[0].operation: is "lu", not one of)"},
      {file_with(one_by_one + R"(, "x": [4])"), "x: is given twice"},
      {file_with(one_by_one + R"(, "alhpa": 2)"), "cases[0].alhpa: is not a field here"},
      {file_with(one_by_one + R"(, "n_var": 0)"), "n_var: must be from 1 to 1024, not 0"},
      {file_with(one_by_one + R"(, "n_var": 1.5)"), "n_var: must be a whole number"},
      {file_with(one_by_one + R"(, "n_var": 2)"), "values: has 1 number, but the sizes call for 4"},
      {file_with(one_by_one + R"(, "beta": 1)"), "cases[0].y: is missing"},
      {file_with(one_by_one + R"(, "memory": "host")"), "memory: must be pageable,"},
      {file_with(one_by_one + R"(, "memory": {"z": "device"})"), "memory.z: is not a field here"},
      {file_with(one_by_one + R"(, "then": [{"x": [1]}])"), "then[0].step: must be one of"},
      {file_with(one_by_one + R"(, "then": [{"step": "back"}])"), "then[0].step: is back, but"},
      {file_with(one_by_one + R"(, "then": [{"step": "apply", "moved": ["z"]}])"),
       R"(then[0].moved: "z" is not one of)"},
      {file_with(one_by_one + R"(, "block_cols": 1e12)"), "block_cols: must be from 0 to"},
      {file_with(pattern + R"("values": [1], "block_cols": 1e8, "x": {})"), "may leave only"},
      {file_with(pattern + R"("values": ["1,5"], "x": [1])"), "values[0]: must be a number"},
      {file_with(pattern + R"("values": [1e999], "x": [1])"), "number overflow"},
      {file_with(pattern + R"("values": {"1": 2}, "x": [1])"), R"(values: has the key "1")"},
      {file_with(R"("row_ptr": [1, 1], "col_ind": [])"), "row_ptr: must begin with 0"},
      {file_with(R"("row_ptr": [0, 2, 1], "col_ind": [0])"), "row_ptr: must never fall"},
      {file_with(R"("row_ptr": [0, 2], "col_ind": [0])"),
       "row_ptr: counts 2 blocks, but col_ind has 1"},
      {file_with(R"("row_ptr": [0, 1], "col_ind": [-1])"), "col_ind: has -1, outside"},
      {file_with(R"("row_ptr": [0, 2], "col_ind": [0, 0])"), "names a column twice in block row 0"},
  };
  for (const auto& fault : faults) {
    EXPECT_THAT([&] { parse_case_file(fault.first, "f.json"); },
                ThrowsMessage<InputError>(HasSubstr(fault.second)))
        << fault.first;
  }
}

TEST(CaseFile, ANameNeverBecomesAPath) {
  EXPECT_EQ(file_stem("../a/b c"), "___a_b_c");
  EXPECT_EQ(file_stem("-rf"), "_rf");
  EXPECT_EQ(file_stem("su2-2813_x"), "su2-2813_x");
}

}  // namespace
}  // namespace warpcheck
