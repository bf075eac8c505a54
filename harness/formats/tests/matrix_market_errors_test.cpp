#include <gmock/gmock.h>

#include "formats/input_error.hpp"
#include "formats/line_reader.hpp"
#include "formats/matrix_market.hpp"
#include "scratch_file.hpp"

namespace warpcheck::formats {
namespace {

using testing::HasSubstr;

template <class Action>
std::string error_of(const Action& action) {
  try {
    action();
  } catch (const InputError& error) {
    return error.what();
  }
  return "no error";
}

void expect_refused(const std::string& text, int line, const std::string& cause,
                    std::optional<BlockShape> block = {}, const MatrixLimits& limits = {}) {
  const ScratchFile file(text);
  const std::string message = error_of([&] { read_matrix(file.path(), block, limits); });
  EXPECT_THAT(message,
              testing::StartsWith(file.path().string() + ":" + std::to_string(line) + ": "));
  EXPECT_THAT(message, HasSubstr(cause));
}

/// `entry` is line 3 of a 2 x 3 matrix.
void expect_entry_refused(const std::string& entry, const std::string& cause) {
  expect_refused(general_banner + "2 3 1\n" + entry + "\n", 3, cause);
}

TEST(MatrixMarketErrors, ComplexValues) {
  expect_refused("%%MatrixMarket matrix coordinate complex hermitian\n1 1 1\n1 1 1 0\n", 1,
                 "complex values");
  expect_entry_refused("1 1 1.5 2.5", "expected 3 numbers (row, column, value), but found 4");
}

TEST(MatrixMarketErrors, AMissingOrWrongBanner) {
  expect_refused("", 1, "empty");
  expect_refused("2 2 1\n1 1 1\n", 1, "starts with a banner");
  expect_refused("%%MatrixMarket matrix coordinate real\n", 1, "five words");
  expect_refused("%%MatrixMarket matrix array real general rowmajor\n", 1, "'rowmajor' after");
  expect_refused("%%MatrixMarket tensor coordinate real general\n", 1, "'tensor' where matrix");
  expect_refused("%%MatrixMarket matrix sparse real general\n", 1, "'sparse' where coordinate");
  expect_refused("%%MatrixMarket matrix array pattern general\n", 1, "'pattern' where real");
  expect_refused("%%MatrixMarket matrix array real upper\n", 1, "'upper' where general");
}

TEST(MatrixMarketErrors, ATruncatedFile) {
  expect_refused(general_banner + "% nothing more\n", 2, "truncated: it ends before the size line");
  expect_refused(general_banner + "2 2 3\n1 1 1\n2 2 1\n", 4, "ends after 2 of the 3 entries");
  expect_refused(general_banner + "2 2 2\n1 1 1\n2 2", 4, "truncated");
  expect_refused("%%MatrixMarket matrix array real general\n2 2\n1\n2\n3\n", 5, "3 of the 4");
}

TEST(MatrixMarketErrors, TruncatedOrDamagedGzip) {
  std::string packed = gzipped(general_banner + "1 1 1\n1 1 1\n");
  expect_refused(packed.substr(0, packed.size() - 3), 1, "truncated");
  packed[packed.size() - 6] ^= 1;
  expect_refused(packed, 1, "damaged");
}

TEST(MatrixMarketErrors, OtherArchives) {
  expect_refused(gzipped(std::string(257, '\0') + "ustar" + std::string(250, '\0')), 1,
                 "tar archive");
  expect_refused("PK\3\4", 1, "zip archive");
}

TEST(MatrixMarketErrors, OtherFormatsAreNamedWithTheWayToConvertThem) {
  using namespace std::string_literals;
  const std::string npz = "PK\3\4" + std::string(22, '\0') + "\x0B\0\x14\0indices.npy\1"s;
  const std::string harwell_boeing =
      "A title\n  3  1  1  1\nRUA          2     2     2     0\n(3I2) (2I2) (2E25.16)\n";
  const std::tuple<std::string, const char*, const char*> files[] = {
      {npz, "SciPy .npz", "scipy.sparse.load_npz"},
      {"\x93NUMPY\1", "NumPy .npy", "numpy.load"},
      {"MATLAB 5.0 MAT-file", "MATLAB", "loadmat"},
      {"\0\x12\x7B\x50\0\0\0\2"s, "PETSc binary matrix", "PetscBinaryIO"},
      {"\0\0\0\0\0\x12\x7B\x4E"s, "PETSc binary vector", "PetscBinaryIO"},
      {"Mat Object: 1 MPI process\n  type: seqaij\n", "PETSc viewer", "ascii_matrixmarket"},
      {harwell_boeing, "Harwell-Boeing", "hb_read"},
      {gzipped("A title\n3 1 1 1\nrsa 2 2 2 0\n"), "Rutherford-Boeing", "readHB"},
      {"%%NVAMGBinary\n\1", "AMGX binary", "matrix_writer=matrixmarket"}};
  for (const auto& [bytes, format, way] : files) {
    expect_refused(bytes, 1, format);
    expect_refused(bytes, 1, way);
  }
}

TEST(MatrixMarketErrors, AnAmgxSystemThatBreaksItsPromise) {
  const std::string system = general_banner + "%%AMGX rhs\n2 2 1\n1 1 5\n";
  expect_refused(system + "7\n", 5, "calls for 3 numbers after the entries, but there are 1");
  expect_refused(system + "2\n7\n8\n9\n", 8, "but there are 4");
  expect_refused(system + "3\n7\n8\n", 7, "should start with its length, 2, but starts with 3");
  expect_refused(general_banner + "%%AMGX 2 2\n3 3 0\n", 3, "2x2 of the AMGX comment");
  expect_refused(general_banner + "%%AMGX 2 2 2\n", 2, "at most two block sizes");
  expect_refused(general_banner + "%%AMGX diagonal\n2 1 0\n1\n2\n", 3, "does not fit");
  expect_refused(general_banner + "%%AMGX base0\n2 2 1\n2 0 1\n", 4, "the limits are 0 to 1");
}

TEST(MatrixMarketErrors, MoreEntriesThanDeclared) {
  expect_refused(general_banner + "2 2 1\n1 1 1\n\n2 2 1\n", 5,
                 "more entries than the 1 that line 2");
  expect_refused("%%MatrixMarket matrix array real symmetric\n2 2\n1\n2\n2\n3\n", 6,
                 "more entries than the 3");
}

TEST(MatrixMarketErrors, AnIndexOfZeroOrOutOfRange) {
  expect_entry_refused("0 1 1", "the row index is '0', out of range: the limits are 1 to 2");
  expect_entry_refused("3 1 1", "the row index is '3'");
  expect_entry_refused("1 4 1", "the column index is '4', out of range: the limits are 1 to 3");
  expect_entry_refused("1 -1 1", "the column index is '-1'");
  expect_entry_refused("18446744073709551617 1 1", "out of range");
  expect_entry_refused("1.5 1 1", "the row index must be a whole number");
}

TEST(MatrixMarketErrors, AWordOrADecimalCommaWhereANumberBelongs) {
  for (const std::string word : {"abc", "1.5x", "1e", "+-1", "1.2.3", "0x10", "-", "1-100"}) {
    expect_entry_refused("1 1 " + word, "'" + word + "' is not a number");
  }
  expect_entry_refused("1 1 1,5", "decimal comma");
  expect_entry_refused("1,1,1.5", "separate numbers with spaces");
  expect_entry_refused("1 1 \x1B[2J", "'\\x1B[2J' is not a number");
  expect_refused(general_banner + "two 2 1\n", 2, "'two' is not a number");
}

TEST(MatrixMarketErrors, ValuesThatAreNotFinite) {
  expect_entry_refused("1 1 NaN", "'NaN' is not a finite number");
  expect_entry_refused("1 1 -inf", "not a finite number");
  expect_entry_refused("1 1 1D+400", "outside the range of double");
  expect_refused(general_banner + "1 1 2\n1 1 1e308\n1 1 1e308\n", 2,
                 "sum of the entries at (1, 1)");
}

TEST(MatrixMarketErrors, EntriesThatContradictTheBanner) {
  const std::string coordinate = "%%MatrixMarket matrix coordinate ";
  expect_refused(coordinate + "integer general\n1 1 1\n1 1 2.5\n", 3, "says integer");
  expect_refused(coordinate + "pattern general\n1 1 1\n1 1 2.5\n", 3, "expected 2 numbers");
  expect_refused(coordinate + "real skew-symmetric\n1 1 1\n1 1 2\n", 3, "zeros on its diagonal");
  expect_refused(coordinate + "real symmetric\n2 3 0\n", 2, "must be square, not 2 x 3");
  expect_refused(coordinate + "real symmetric\n2 2 3\n2 1 5\n1 1 1\n1 2 5\n", 5,
                 "entry (1, 2) mirrors that of line 3");
  expect_refused("%%MatrixMarket matrix array real general\n2 2\n1 2\n3 4\n", 3,
                 "column by column");
}

TEST(MatrixMarketErrors, ABlockShapeThatDoesNotFit) {
  expect_refused(general_banner + "9 10 0\n", 2, "3x3 does not divide the size 9 x 10",
                 BlockShape{3, 3});
  expect_refused(general_banner + "% ISTL_STRUCT blocked 2 1\n9 9 0\n", 3,
                 "2x1 of the ISTL_STRUCT");
  expect_refused(general_banner + "% ISTL_STRUCT blocked 0 1\n9 9 0\n", 2,
                 "the block height is '0'");
  expect_refused(general_banner + "% ISTL_STRUCT blocked 3\n9 9 0\n", 2, "rows and columns");
  expect_refused(general_banner + "%ISTL_STRUCT blocked 3 3\n%ISTL_STRUCT blocked 1 1\n", 3,
                 "contradicts");
  const ScratchFile file(general_banner + "9 9 0\n");
  EXPECT_THAT(error_of([&] { read_matrix(file.path(), BlockShape{0, 3}); }), HasSubstr("1 to 256"));
}

TEST(MatrixMarketErrors, SizesPastTheLimits) {
  expect_refused(general_banner + "1000000000000 1 1\n1 1 1\n", 2,
                 "rows is '1000000000000', out of range: the limits are 0 to 100000000");
  expect_refused(general_banner + "1 1000000000000 1\n1 1 1\n", 2, "the number of columns");
  expect_refused(general_banner + "1 1 1000000000000\n1 1 1\n", 2,
                 "the limits are 0 to 2000000000");
  expect_refused(general_banner + "-1 1 0\n", 2, "the number of rows is '-1'");
  expect_refused("%%MatrixMarket matrix array real general\n1000000 1000000\n", 2,
                 "past the limit");
  expect_refused(general_banner + "4 4 1\n1 1 1\n", 2, "past the limit of 15", BlockShape{4, 4},
                 {.entries = 15});
  expect_refused(general_banner + std::string(LineReader::longest_line + 1, '%'), 2, "longer than");
}

TEST(MatrixMarketErrors, FarMoreRowsOrColumnsThanEntries) {
  expect_refused(
      general_banner + "100000000 100000000 1\n1 1 1\n", 2,
      "100000000 rows, for an entry count of 1, are past the limit of 10000000 empty rows");
  expect_refused(general_banner + "1 100000000 1\n1 1 1\n", 2, "10000000 empty columns");
  const std::string four_empty = general_banner + "5 5 1\n1 1 1\n";
  expect_refused(four_empty, 2, "limit of 3 empty rows", {}, {.empty_rows = 3});
  EXPECT_EQ(read_matrix(ScratchFile(four_empty).path(), {}, {.empty_rows = 4}).block_rows(), 5);
}

TEST(MatrixMarketErrors, ALargeSizeWithinTheLimitsIsNotTakenOnTrust) {
  expect_refused(general_banner + "100000000 100000000 2000000000\n1 1 1\n", 3, "truncated");
}

TEST(MatrixMarketErrors, LinesAreCountedAcrossReads) {
  std::string text = "%%MatrixMarket matrix coordinate real general \r\n";
  for (int i = 0; i < 100'000; ++i) text += "%\r\n";
  expect_refused(text + "x", 100'002, "'x' is not a number");
}

TEST(MatrixMarketErrors, AMatrixIsNotAVector) {
  const ScratchFile file(general_banner + "2 2 0\n");
  EXPECT_THAT(error_of([&] { read_vector(file.path()); }),
              HasSubstr(":2: a vector has one column"));
}

TEST(MatrixMarketErrors, FilesThatCannotBeReadOrWritten) {
  const ScratchFile file;
  const std::filesystem::path impossible = file.path() / "a.mtx";
  EXPECT_THAT(error_of([&] { read_vector(impossible); }), HasSubstr("a.mtx: cannot open"));
  EXPECT_THAT(error_of([&] { read_vector(file.path().parent_path()); }), HasSubstr("cannot read"));
  EXPECT_THAT(error_of([&] { write_vector(impossible, {1}); }), HasSubstr("a.mtx: cannot write"));
}

}  // namespace
}  // namespace warpcheck::formats
