#include <gmock/gmock.h>

#include <cmath>
#include <limits>
#include <locale>

#include "formats/matrix_market.hpp"
#include "scratch_file.hpp"

namespace warpcheck::formats {
namespace {

using reference::BlockMatrix;
using testing::ElementsAre;

BlockMatrix matrix_from(const std::string& text, std::optional<BlockShape> block = {}) {
  return read_matrix(ScratchFile(text).path(), block);
}

std::vector<double> vector_from(const std::string& text) {
  return read_vector(ScratchFile(text).path());
}

void expect_same(const BlockMatrix& got, const BlockMatrix& expected) {
  EXPECT_EQ(got.block_cols, expected.block_cols);
  EXPECT_EQ(got.n_var, expected.n_var);
  EXPECT_EQ(got.n_eqn, expected.n_eqn);
  EXPECT_EQ(got.row_ptr, expected.row_ptr);
  EXPECT_EQ(got.col_ind, expected.col_ind);
  EXPECT_EQ(got.values, expected.values);
}

void expect_reads(const std::string& text, const BlockMatrix& expected) {
  SCOPED_TRACE(text.substr(0, 200));
  expect_same(matrix_from(text), expected);
}

std::string replaced(const std::string& text, char from, const std::string& to) {
  std::string result;
  for (const char c : text) result += c == from ? to : std::string(1, c);
  return result;
}

// [1500 .  -2]
// [   . 0.5 .]
const BlockMatrix sample{3, 1, 1, {0, 2, 3}, {0, 2, 1}, {1500, -2, 0.5}};
const std::string sample_body = "2 3 3\n1 1 1500\n1 3 -2\n2 2 0.5\n";
const std::string sample_text = general_banner + sample_body;

TEST(MatrixMarket, ReadsEntriesInAnyOrder) {
  expect_reads(sample_text, sample);
  expect_reads(general_banner + "2 3 3\n2 2 0.5\n1 3 -2\n1 1 1500\n", sample);
}

TEST(MatrixMarket, ReadsAnArrayColumnByColumnWithoutItsZeros) {
  expect_reads("%%MatrixMarket matrix array real general\n2 3\n1500\n0\n0\n0.5\n-2\n0\n", sample);
}

TEST(MatrixMarket, ReadsIntegersAndPatterns) {
  expect_reads("%%MatrixMarket matrix coordinate integer general\n1 2 1\n1 2 -7\n",
               {2, 1, 1, {0, 1}, {1}, {-7}});
  expect_reads("%%MatrixMarket matrix coordinate pattern symmetric\n2 2 1\n2 1\n",
               {2, 1, 1, {0, 1, 2}, {1, 0}, {1, 1}});
}

TEST(MatrixMarket, MirrorsWhicheverHalfOfASymmetricMatrixIsStored) {
  const BlockMatrix whole{3, 1, 1, {0, 2, 4, 6}, {0, 1, 0, 2, 1, 2}, {1, 2, 2, 3, 3, 4}};
  const std::string head = "%%MatrixMarket matrix coordinate real symmetric\n3 3 4\n1 1 1\n3 3 4\n";
  expect_reads(head + "2 1 2\n3 2 3\n", whole);
  expect_reads(head + "1 2 2\n2 3 3\n", whole);
  expect_reads(head + "1 2 2\n3 2 3\n", whole);
  expect_reads("%%MatrixMarket matrix array real symmetric\n3 3\n1\n2\n0\n0\n3\n4\n", whole);
}

TEST(MatrixMarket, NegatesTheOtherHalfOfASkewSymmetricMatrix) {
  const BlockMatrix whole{3, 1, 1, {0, 2, 4, 6}, {1, 2, 0, 2, 0, 1}, {-1, -2, 1, -3, 2, 3}};
  expect_reads("%%MatrixMarket matrix coordinate real skew-symmetric\n3 3 3\n2 1 1\n3 1 2\n3 2 3\n",
               whole);
  expect_reads("%%MatrixMarket matrix array real skew-symmetric\n3 3\n1\n2\n3\n", whole);
}

TEST(MatrixMarket, SumsDuplicatesAndKeepsStoredZeros) {
  expect_reads(general_banner + "1 3 5\n1 3 2\n1 1 1\n1 3 0.5\n1 2 0\n1 1 -1\n",
               {3, 1, 1, {0, 3}, {0, 1, 2}, {0, 0, 2.5}});
}

TEST(MatrixMarket, ReadsMatricesWithNoEntries) {
  expect_reads(general_banner + "2 1 0\n", {1, 1, 1, {0, 0, 0}});
  expect_reads(general_banner + "0 0 0\n", {});
}

TEST(MatrixMarket, IgnoresLetterCaseAndTheFileSuffix) {
  expect_reads("%%MATRIXMARKET Matrix COORDINATE Real GENERAL\n" + sample_body, sample);
  expect_reads("%matrixmarket matrix coordinate double general\n" + sample_body, sample);
  for (const char* suffix : {"", ".txt", ".MTX", ".gz"}) {
    expect_same(read_matrix(ScratchFile(sample_text, suffix).path(), {}), sample);
  }
}

TEST(MatrixMarket, ReadsGzip) {
  expect_reads(gzipped(sample_text), sample);
  expect_reads(gzipped(general_banner) + gzipped(sample_body), sample);
}

TEST(MatrixMarket, TakesByteOrderMarks) {
  expect_reads("\xEF\xBB\xBF" + sample_text, sample);
  std::string little = "\xFF\xFE";
  std::string big = "\xFE\xFF";
  const std::string text = general_banner + std::string(100'000, '%') + "\r\n" + sample_body;
  for (const char c : text) {
    little += {c, '\0'};
    big += {'\0', c};
  }
  expect_reads(little, sample);
  expect_reads(big, sample);
}

TEST(MatrixMarket, TakesAnyLineEndsSpacingAndComments) {
  for (const char* end : {"\r\n", "\r", "\n\n", " \t\n  ", "\n% caf\xE9\n"}) {
    expect_reads(replaced(sample_text, '\n', end), sample);
  }
  for (const char* space : {"\t", "   ", "\xC2\xA0"}) {
    expect_reads(replaced(sample_text, ' ', space), sample);
  }
  expect_reads("\n" + general_banner + replaced(sample_body, '\n', " % remark\n"), sample);
  expect_reads(sample_text.substr(0, sample_text.size() - 1), sample);
}

TEST(MatrixMarket, ReadsNumbersAsCAndFortranPrintThem) {
  expect_reads(general_banner + "2 3 3\n1.0 1.000e+00 1.5D+03\n+1 03 -2.\n2 2 +.5d0\n", sample);
  EXPECT_THAT(vector_from("%%MatrixMarket matrix array real general\n5 1\n"
                          "0.15-100\n-0.2+101\n1.5Q0\n4.9e-324\n1e-400\n"),
              ElementsAre(0.15e-100, -0.2e101, 1.5, 4.9e-324, 0));
}

TEST(MatrixMarket, IgnoresTheLocale) {
  struct DecimalComma : std::numpunct<char> {
    char do_decimal_point() const override { return ','; }
    char do_thousands_sep() const override { return '.'; }
    std::string do_grouping() const override { return "\3"; }
  };
  const std::locale before = std::locale::global(std::locale(std::locale(), new DecimalComma));
  expect_reads(sample_text, sample);
  const ScratchFile file;
  write_matrix(file.path(), sample);
  EXPECT_EQ(file.bytes(), sample_text);
  std::locale::global(before);
}

TEST(MatrixMarket, TakesTheBlockShapeFromTheCallerOrElseFromDunesComment) {
  const std::string text =
      general_banner + "% ISTL_STRUCT blocked 2 3\n4 6 3\n4 1 7\n1 6 8\n3 5 9\n";
  expect_same(
      matrix_from(text),
      {2, 2, 3, {0, 1, 3}, {1, 0, 1}, {0, 0, 8, 0, 0, 0, 0, 0, 0, 7, 0, 0, 0, 9, 0, 0, 0, 0}});
  expect_same(matrix_from(text, BlockShape{1, 2}),
              {3, 1, 2, {0, 1, 1, 2, 3}, {2, 2, 0}, {0, 8, 9, 0, 7, 0}});
}

TEST(MatrixMarket, ReadsTheSystemsThatAmgxWrites) {
  const ScratchFile file(general_banner +
                         "%%NVAMG 2 2 diagonal sorted rhs solution\n4 4 4\n"
                         "3 1 -1\n3 2 -2\n4 1 -3\n4 2 -4\n"
                         "1 2 3 4 \n5 6 7 8 \n"
                         "4\n10\n20\n30\n40\n"
                         "4\n0\n0\n0\n0\n");
  const LinearSystem system = read_system(file.path(), {});
  expect_same(system.matrix,
              {2, 2, 2, {0, 1, 3}, {0, 0, 1}, {1, 2, 3, 4, -1, -2, -3, -4, 5, 6, 7, 8}});
  EXPECT_THAT(system.rhs, testing::Optional(ElementsAre(10, 20, 30, 40)));
  EXPECT_THAT(read_vector(file.path()), ElementsAre(10, 20, 30, 40));
}

TEST(MatrixMarket, ReadsTheOtherFormsThatAmgxTakes) {
  expect_reads(general_banner + "%%AMGX 1 1 sorted\n" + sample_body, sample);
  expect_reads(general_banner + "%%AMGX base0\n2 3 3\n0 0 1500\n0 2 -2\n1 1 0.5\n", sample);
  expect_reads(general_banner + "% AMGX diagonal 3, in a mere remark\n" + sample_body, sample);
  EXPECT_THAT(vector_from(general_banner + "%%AMGX rhs\n" + sample_body + "2\n9\n"),
              ElementsAre(2, 9));
}

TEST(MatrixMarket, ReadsVectorsInEveryForm) {
  for (const char* form : {"matrix array real general\n% ISTL_STRUCT blocked 3 1\n3 1\n4\n0\n5\n",
                           "matrix array integer general\n1 3\n4 0 5\n",
                           "matrix coordinate real general\n3 1 3\n3 1 5\n1 1 1\n1 1 3\n",
                           "matrix coordinate real general\n1 3 2\n1 3 5\n1 1 4\n",
                           "vector array real general\n3\n4\n0\n5\n",
                           "vector coordinate real general\n3 2\n3 5\n1 4\n"}) {
    EXPECT_THAT(vector_from(std::string("%%MatrixMarket ") + form), ElementsAre(4, 0, 5)) << form;
  }
}

TEST(MatrixMarket, WhatIsWrittenReadsBackToTheBit) {
  using Limits = std::numeric_limits<double>;
  const std::vector<double> values{-0.0, 0.1, 1.0 / 3, Limits::max(), Limits::denorm_min(),
                                   0,    0,   0};
  const BlockMatrix matrix{3, 1, 2, {0, 0, 3, 4}, {0, 1, 2, 1}, values};
  const ScratchFile file;
  write_matrix(file.path(), matrix);
  expect_same(read_matrix(file.path(), {}), matrix);
  EXPECT_TRUE(std::signbit(read_matrix(file.path(), {}).values[0]));
  write_vector(file.path(), values);
  EXPECT_EQ(read_vector(file.path()), values);
  EXPECT_TRUE(std::signbit(read_vector(file.path())[0]));
}

}  // namespace
}  // namespace warpcheck::formats
