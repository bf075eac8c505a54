// A call as bytes, which is all that the worker knows of any operation.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "model/contract.hpp"

namespace warpcheck {

using Bytes = std::vector<std::uint8_t>;
using Vector = std::vector<double>;
using Indices = std::vector<int64_t>;

std::size_t size_of(Scalar type);
bool is_integer(Scalar type);
/// Of a type of integers, as far as sizes go.
int64_t largest(Scalar type);
Bytes pack(Scalar type, std::span<const double> numbers, double added = 0);
double element(Scalar type, const Bytes& bytes, int64_t index);

/// Elements that no computation gives: signalling NaNs, which any arithmetic would make quiet.
Bytes poison(Scalar type, int64_t count);
bool is_poison(Scalar type, const Bytes& bytes, int64_t index);
/// Whether arithmetic may have made it of such an element.
bool stems_from_poison(double value);

/// What an object keeps: a set-up takes all three parts, an update the last two, an apply the last.
enum class Part { pattern, matrix, vectors };

enum class Role { input, output, input_and_output };

/// Filler ahead of an array's own elements, which makes a small problem huge without storing it.
/// It is `repeats` copies of `tile`; in an array of indices each is `increment` above the last.
/// The filler of an output must come back as zeros.
struct Filler {
  Bytes tile;
  int64_t repeats = 0;
  int64_t increment = 0;

  std::size_t bytes() const { return tile.size() * repeats; }
};

struct Array {
  std::string name;
  Scalar type;
  Part part;
  Role role;
  Bytes bytes;
  /// A second argument with the same address.
  std::string alias;
  /// Of every `stride` elements, those from `used` on are padding.
  int64_t used = 1;
  int64_t stride = 1;
  Filler filler;

  // The rest is the supervisor's alone.
  /// The argument that says where it lies, if not its own name: "values" for "lower.values".
  std::string placed_as{};
  /// The numbers in one of the subject's elements.
  int64_t width = 1;
  /// Systems of `length` numbers may take turns, `piece` numbers at a time.
  struct {
    int64_t systems = 1;
    int64_t length = 1;
    int64_t piece = 1;
  } interleaved{};

  int64_t size() const { return static_cast<int64_t>(bytes.size() / size_of(type)); }
  bool is_padding(int64_t index) const { return used != stride && index % stride >= used; }
  /// Of the number that is this one when systems follow each other with no padding.
  int64_t stored_index(int64_t entry) const {
    if (const auto [systems, length, piece] = interleaved; systems > 1)
      entry = (entry % length / piece * systems + entry / length) * piece + entry % piece;
    return used == stride ? entry : entry / used * stride + entry % used;
  }
};

/// The arrays that a call has written, by name.
using Outputs = std::map<std::string, Bytes>;

struct Arguments {
  std::map<std::string, int64_t> integers;
  std::map<std::string, double> reals;
  std::vector<Array> arrays;
  /// The integers that may change at each apply of an object. Only the supervisor has them.
  std::set<std::string> per_apply{};

  Array* find(const std::string& name);
  const Array& at(const std::string& name) const;
  /// These are 0 for one that it does not have.
  int64_t integer(const std::string& name) const {
    return integers.contains(name) ? integers.at(name) : 0;
  }
  double real(const std::string& name) const { return reals.contains(name) ? reals.at(name) : 0; }
};

/// Where one array lies.
struct Place {
  Memory kind = Memory::device;
  /// Elements past an aligned address.
  int64_t offset = 0;
  bool null = false;

  bool operator==(const Place&) const = default;
};

/// How a call follows the one before it. Unless said, it uses the same buffers where they fit.
enum class Step {
  fresh,   ///< New buffers, and a new object.
  again,   ///< A new object.
  update,  ///< The same pattern and object.
  apply,   ///< The same matrix and object.
  beside,  ///< New buffers and a new object, while those before are set aside and live on.
  back,    ///< The object ends, and the one last set aside is applied, in its own buffers.
};

/// The first part that the step brings anew.
constexpr Part first_new_part(Step step) {
  if (step == Step::apply || step == Step::back) return Part::vectors;
  return step == Step::update ? Part::matrix : Part::pattern;
}

}  // namespace warpcheck
