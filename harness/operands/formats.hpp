// A storage format is a mapping from a matrix to arrays, so each serves every operation.
#pragma once

#include "model/operation.hpp"

namespace warpcheck {

inline constexpr int64_t most_slice_height = 4'096;

/// With the index base added to its indices.
struct StoredMatrix {
  /// A slot of values holds the block of that number, or else zeros, or what nothing may use.
  static constexpr int64_t zeros = -1;
  static constexpr int64_t spare = -2;

  struct Array {
    const char* field;
    /// The array of block CSR whose kind of memory, and offset, it has.
    const char* placed_as;
    Indices elements;
  };

  std::vector<std::pair<const char*, int64_t>> integers;
  std::vector<Array> indices;
  std::vector<Array> values;
};

bool is_ell(const Contract& contract);
bool is_plain_csr(const Problem& problem, const Contract& contract);

StoredMatrix stored_matrix(const Problem& problem, const Operand& a, const Contract& contract);

/// If the contract's format cannot hold the matrix.
std::optional<std::string> why_not_storable(const Problem& problem, const Contract& contract,
                                            const Operand& a);

/// Throws std::invalid_argument if it suits no problem of the operation.
void require_storable(const Operation& operation, const Contract& contract);

}  // namespace warpcheck
