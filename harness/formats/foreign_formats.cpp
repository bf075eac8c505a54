#include "formats/foreign_formats.hpp"

#include <cctype>
#include <vector>

#include "formats/market_numbers.hpp"

namespace warpcheck::formats {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view npz =
    "this is a SciPy .npz file; convert it with: python -c \"import scipy.io, scipy.sparse; "
    "scipy.io.mmwrite('A.mtx', scipy.sparse.load_npz('A.npz'))\"";
constexpr std::string_view npy =
    "this is a NumPy .npy file; convert it with: python -c \"import numpy, scipy.io; "
    "scipy.io.mmwrite('A.mtx', numpy.atleast_2d(numpy.load('A.npy')))\"";
constexpr std::string_view matlab =
    "this is a MATLAB file; convert it with: python -c \"import scipy.io; "
    "scipy.io.mmwrite('A.mtx', scipy.io.loadmat('A.mat')['A'])\"";
// PetscBinaryIO leaves its arrays big-endian, which SciPy refuses.
constexpr std::string_view petsc_matrix =
    "this is a PETSc binary matrix; with $PETSC_DIR/lib/petsc/bin on PYTHONPATH, convert it with: "
    "python -c \"import PetscBinaryIO, scipy.io, scipy.sparse; "
    "shape, (i, j, v) = PetscBinaryIO.PetscBinaryIO().readBinaryFile('A.dat')[0]; "
    "scipy.io.mmwrite('A.mtx', scipy.sparse.csr_matrix((v.astype(float), j, i), shape))\"";
constexpr std::string_view petsc_vector =
    "this is a PETSc binary vector; with $PETSC_DIR/lib/petsc/bin on PYTHONPATH, convert it with: "
    "python -c \"import PetscBinaryIO, scipy.io; "
    "v = PetscBinaryIO.PetscBinaryIO().readBinaryFile('b.dat')[0]; "
    "scipy.io.mmwrite('b.mtx', [v.tolist()])\"";
constexpr std::string_view petsc_text =
    "this is the text of a PETSc viewer; write a matrix as Matrix Market with the option "
    "-mat_view :A.mtx:ascii_matrixmarket";
constexpr std::string_view harwell_boeing =
    "this is a Harwell-Boeing or Rutherford-Boeing file; convert it with: Rscript -e "
    "\"Matrix::writeMM(Matrix::readHB('A.rb'), 'A.mtx')\" or, if its type is RUA, with: "
    "python -c \"import scipy.io; scipy.io.mmwrite('A.mtx', scipy.io.hb_read('A.rb'))\"";
constexpr std::string_view amgx_binary =
    "this is an AMGX binary file; write it as Matrix Market with the setting "
    "matrix_writer=matrixmarket";

struct Signature {
  std::size_t offset;
  std::string_view bytes;
  std::string_view advice;
};

// PETSc starts with the class of a matrix or a vector, as a big-endian integer of 4 or 8 bytes.
constexpr Signature signatures[] = {
    {0, "\x93NUMPY", npy},
    {0, "MATLAB ", matlab},
    {0, "\0\x12\x7B\x50"sv, petsc_matrix},
    {0, "\0\x12\x7B\x4E"sv, petsc_vector},
    {0, "\0\0\0\0\0\x12\x7B\x50"sv, petsc_matrix},
    {0, "\0\0\0\0\0\x12\x7B\x4E"sv, petsc_vector},
    {0, "Mat Object:", petsc_text},
    {0, "%Mat Object:", petsc_text},
    {0, "Vec Object:", petsc_text},
    {0, "%Vec Object:", petsc_text},
    {0, "%%NVAMGBinary", amgx_binary},
    {257, "ustar\0"sv, "this is a tar archive; unpack it first"},
    {257, "ustar  \0"sv, "this is a tar archive; unpack it first"},
    {0, "PK\3\4", "this is a zip archive; unpack it first"},
    {0, "BZh", "this is a bzip2 archive; unpack it first"},
    {0, "\3757zXZ", "this is an xz archive; unpack it first"},
    {0, "\x28\xB5\x2F\xFD", "this is a zstd archive; unpack it first"},
};

/// A zip archive whose first member is a NumPy array.
bool is_npz(std::string_view start) {
  constexpr std::size_t name_length = 26;
  constexpr std::size_t name = 30;
  return start.starts_with("PK\3\4") && start.size() > name &&
         start.substr(name, static_cast<unsigned char>(start[name_length])).ends_with(".npy");
}

/// The format has no mark, but its third line is a type such as RUA, and then the sizes.
bool is_harwell_boeing(std::string_view start) {
  for (int line = 1; line < 3; ++line) {
    const std::size_t end = start.find('\n');
    if (end == std::string_view::npos) return false;
    start.remove_prefix(end + 1);
  }
  std::vector<std::string_view> words;
  split_words(start.substr(0, start.find('\n')), words);
  if (words.size() < 4 || words[0].size() != 3) return false;
  const auto is_among = [&](int place, std::string_view letters) {
    const int letter = std::toupper(static_cast<unsigned char>(words[0][place]));
    return letters.find(static_cast<char>(letter)) != std::string_view::npos;
  };
  return is_among(0, "RCIPQ") && is_among(1, "SUHZR") && is_among(2, "AE") &&
         words[1].find_first_not_of("0123456789") == std::string_view::npos;
}

}  // namespace

std::optional<std::string_view> advice_on_foreign_format(std::string_view start) {
  if (is_npz(start)) return npz;
  for (const auto& [offset, bytes, advice] : signatures) {
    if (offset < start.size() && start.substr(offset).starts_with(bytes)) return advice;
  }
  if (is_harwell_boeing(start)) return harwell_boeing;
  return std::nullopt;
}

}  // namespace warpcheck::formats
