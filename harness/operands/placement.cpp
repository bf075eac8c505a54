#include "operands/placement.hpp"

#include <algorithm>
#include <numeric>

#include "operands/formats.hpp"
#include "operands/matrices.hpp"

namespace warpcheck {
namespace {

class Placement {
 public:
  Placement(const Problem& problem, const Contract& contract)
      : problem_(problem),
        operation_(problem.operation()),
        contract_(contract),
        base_(problem.flags.contains("one_based") ? 1 : 0) {}

  Arguments arguments() && {
    for (const auto& [name, size] : problem_.sizes)
      arguments_.integers[name] =
          size + (operation_.filler.sizes.contains(name) ? problem_.leading : 0);
    for (const Operand& stride : operation_.strides)
      arguments_.integers[stride.name] = stride_of(problem_, stride, contract_.has("interleaved"));
    for (const Operand& flag : operation_.flags) {
      const char* const name = flag.name == "one_based" ? "index_base" : flag.name.c_str();
      if (flag.name != "in_place" && !flag["always"].empty())
        arguments_.integers[name] = problem_.flags.contains(flag.name);
      if (flag.has("per_apply")) arguments_.per_apply.insert(name);
    }
    for (const auto& [name, value] : problem_.scalars) {
      if (operation_[name].has("real")) arguments_.reals[name] = value;
      if (operation_[name].has("integer")) arguments_.integers[name] = position(value);
    }
    for (const Operand& operand : operation_.declared) {
      if (operand.kind == OperandKind::matrix) add_matrix(operand);
      if (operand.kind == OperandKind::result) add_result(operand);
      if (operand.has("extents") && problem_.uses(operand)) add_array(operation_[operand.name]);
    }
    return std::move(arguments_);
  }

 private:
  Array& add_indices(const std::string& name, const Vector& indices, int64_t leading) {
    return arguments_.arrays.emplace_back(name, contract_.index, Part::pattern, Role::input,
                                          pack(contract_.index, indices, base_ + leading));
  }

  void add_matrix(const Operand& a) {
    auto& integers = arguments_.integers;
    for (const auto& [field, side] : {std::pair{"block_rows", "rows"},
                                      {"block_cols", "columns"},
                                      {"n_var", "n_var"},
                                      {"n_eqn", "n_eqn"}}) {
      if (a.has(side)) integers.insert({a.field(field), integers.at(a[side])});
    }
    is_plain_csr(problem_, contract_) ? add_csr(a) : add_stored(a);
  }

  void add_stored(const Operand& a) {
    const StoredMatrix stored = stored_matrix(problem_, a, contract_);
    for (const auto& [field, value] : stored.integers) arguments_.integers[a.field(field)] = value;
    for (const auto& [field, placed_as, elements] : stored.indices) {
      arguments_.arrays.push_back(
          {.name = a.field(field),
           .type = contract_.index,
           .part = Part::pattern,
           .role = Role::input,
           .bytes = pack(contract_.index, Vector(elements.begin(), elements.end())),
           .placed_as = a.field(placed_as)});
    }
    if (!a.has("real")) return;
    const Operand& values = operation_[a.field("values")];
    const Array whole = tight_array(values, values);
    const auto block =
        static_cast<int64_t>(problem_.step(values, 0) * whole.width * size_of(whole.type));
    for (const auto& [field, placed_as, slots] : stored.values) {
      Array& array = arguments_.arrays.emplace_back(whole);
      array.name = a.field(field);
      array.placed_as = values.name;
      array.bytes = poison(whole.type, std::ssize(slots) * problem_.step(values, 0) * whole.width);
      for (int64_t i = 0; i < std::ssize(slots); ++i) {
        if (slots[i] == StoredMatrix::zeros) std::fill_n(&array.bytes[i * block], block, 0);
        if (slots[i] >= 0)
          std::copy_n(&whole.bytes[slots[i] * block], block, &array.bytes[i * block]);
      }
    }
  }

  void add_csr(const Operand& a) {
    auto& integers = arguments_.integers;
    const bool identity = problem_.leading_row_length == 0;
    Vector columns(identity ? 1 : problem_.leading_row_length);
    std::iota(columns.begin(), columns.end(), base_);
    const int64_t leading_blocks = problem_.leading * std::ssize(columns);
    integers[a.field("blocks")] += leading_blocks;
    if (contract_.has("spare_capacity"))
      integers[a.field("capacity")] = integers[a.field("blocks")];

    const Indices offsets = problem_.row_ptr(a);
    add_indices(a.field("row_ptr"), {offsets.begin(), offsets.end()}, leading_blocks).filler = {
        pack(contract_.index, Vector{columns[0]}), problem_.leading, std::ssize(columns)};
    add_indices(a.field("col_ind"), problem_[a.field("col_ind")], problem_.leading).filler = {
        pack(contract_.index, columns), problem_.leading, identity ? 1 : 0};
    if (!a.has("real")) return;
    add_array(operation_[a.field("values")]);
    if (!problem_.huge()) return;
    const int64_t n_eqn = problem_.size(a["n_eqn"]);
    Vector block(problem_.size(a["n_var"]) * n_eqn);
    for (std::size_t i = 0; identity && i < block.size(); i += n_eqn + 1) block[i] = 1;
    arguments_.arrays.back().filler = {pack(contract_.value, block), leading_blocks};
  }

  /// The subject gives the last two their lengths.
  void add_result(const Operand& c) {
    const auto add = [&](const char* field, Scalar type, int64_t length) {
      arguments_.arrays.push_back(
          {c.field(field), type, Part::vectors, Role::output, poison(type, length)});
    };
    add("row_ptr", contract_.index, problem_.size(c["rows"]) + 1);
    add("col_ind", contract_.index, 0);
    add("values", contract_.value, 0);
    arguments_.arrays.back().width = operation_.width(c);
  }

  /// With the numbers of `source`, if that has any.
  Array tight_array(const Operand& operand, const Operand& source) const {
    Array array{.name = operand.name,
                .type = type_of(operand, contract_),
                .part = operand.part,
                .role = Role::input,
                .width = operation_.width(operand)};
    const bool read = problem_.has(source.name);
    if (operand.kind != OperandKind::input)
      array.role = read ? Role::input_and_output : Role::output;
    if (!read) {
      array.bytes = poison(array.type, problem_.length(operand) * array.width);
    } else if (array.width > 1 || problem_.flags.contains("column_major")) {
      array.bytes = pack(
          array.type, in_stored_order(problem_, operand, with_imaginary_parts(problem_, source)));
    } else {
      array.bytes = pack(array.type, problem_[source.name]);
    }
    return array;
  }

  void add_array(const Operand& operand) {
    const bool in_place = problem_.flags.contains("in_place");
    const auto overwrites_it = [&](const Operand& other) {
      return other["may_overwrite"] == operand.name;
    };
    if (in_place && std::ranges::any_of(operation_.arrays, overwrites_it)) return;

    const std::string alias = in_place ? operand["may_overwrite"] : "";
    const std::string& source = alias.empty() ? operand.name : alias;
    Array array = tight_array(operand, operation_[source]);
    array.alias = alias;
    if (operand.has("strided_by") || operand.has("spaced_by")) spread(array, operand);
    if (operation_.filler.sizes.contains(operand.extents[0])) {
      const auto element = operation_.filler.elements.find(source);
      const double value = element == operation_.filler.elements.end() ? 0 : element->second;
      array.filler = {
          problem_.has(source) ? pack(array.type, Vector{value}) : poison(array.type, 1),
          problem_.leading * problem_.step(operand, 0)};
    }
    arguments_.arrays.push_back(std::move(array));
  }

  /// An array with an increment ends with its last element.
  void spread(Array& array, const Operand& operand) const {
    const bool spaced = operand.has("spaced_by");
    const Operand& stride = operation_[operand[spaced ? "spaced_by" : "strided_by"]];
    const int64_t piece = array.width * (stride.has("counts") ? problem_.step(operand, 1) : 1);
    array.used = array.width * (spaced ? 1 : problem_.step(operand, 0));
    array.stride = piece * arguments_.integers.at(stride.name);
    int64_t runs = spaced ? problem_.length(operand) : problem_.size(operand.extents[0]);
    if (contract_.has("interleaved")) {
      array.interleaved = {runs, array.used, piece};
      array.used = runs * piece;
      runs = problem_.size(operand.extents[1]);
    }
    if (array.used == array.stride && array.interleaved.systems <= 1) return;

    const int64_t numbers = array.size();
    const int64_t cut = spaced && runs > 0 ? array.stride - array.used : 0;
    const Bytes tight = std::exchange(array.bytes, poison(array.type, runs * array.stride - cut));
    const std::size_t size = size_of(array.type);
    for (int64_t i = 0; i < numbers; ++i)
      std::copy_n(&tight[i * size], size, &array.bytes[array.stored_index(i) * size]);
  }

  const Problem& problem_;
  const Operation& operation_;
  const Contract& contract_;
  int64_t base_;
  Arguments arguments_;
};

int64_t middle_of_longest_row(const Indices& offsets) {
  int64_t longest = 0;
  int64_t middle = 0;
  for (std::size_t row = 0; row + 1 < offsets.size(); ++row) {
    if (offsets[row + 1] - offsets[row] <= longest) continue;
    longest = offsets[row + 1] - offsets[row];
    middle = offsets[row] + longest / 2;
  }
  return middle;
}

void add_invalid_patterns(const Problem& problem, const Operand& a,
                          std::vector<InvalidArgument>& invalid) {
  const int64_t base = problem.flags.contains("one_based") ? 1 : 0;
  const Indices offsets = problem.row_ptr(a);
  const int64_t rows = problem.size(a["rows"]);
  invalid.push_back({a.field("col_ind"), base - 1, 0});
  invalid.push_back({a.field("col_ind"), base + problem.size(a["columns"]), offsets.back() - 1});
  invalid.push_back(
      {a.field("col_ind"), base + problem.size(a["columns"]), middle_of_longest_row(offsets)});
  for (const int64_t end : {offsets.back() + 1, offsets.back() - 1})
    invalid.push_back({a.field("row_ptr"), base + end, rows});
  for (const int64_t row : {int64_t{1}, rows - 2}) {
    if (0 < row && row < rows)
      invalid.push_back({a.field("row_ptr"), base + offsets[row + 1] + 1, row});
  }
}

}  // namespace

Arguments arguments_of(const Problem& problem, const Contract& contract) {
  return Placement(problem, contract).arguments();
}

std::vector<std::string> empty_arrays(const Problem& problem, const Contract& contract) {
  std::vector<std::string> names;
  for (const Array& array : arguments_of(problem, contract).arrays) {
    const bool is_of_result =
        problem.operation().find(array.name) == nullptr && array.role == Role::output;
    if (array.bytes.empty() && !is_of_result) names.push_back(array.name);
  }
  return names;
}

int64_t stride_of(const Problem& problem, const Operand& stride, bool interleaved) {
  if (interleaved) return problem.size("batch") + problem.padding.at(stride.name);
  int64_t least = 0;
  for (const Operand& array : problem.operation().arrays) {
    if (array["spaced_by"] == stride.name) least = 1;
    if (array["strided_by"] != stride.name) continue;
    least = std::max(
        least, stride.has("counts") ? problem.size(stride["counts"]) : problem.step(array, 0));
  }
  return least + problem.padding.at(stride.name);
}

std::vector<InvalidArgument> invalid_arguments_of(const Problem& problem) {
  const Operation& operation = problem.operation();
  std::vector<InvalidArgument> invalid;
  for (const Operand& size : operation.sizes) {
    if (size.is_implied() || size.has("halo_of")) continue;
    invalid.push_back({size.name, size.kind == OperandKind::block_size ? 0 : -1});
  }
  for (const Operand& stride : operation.strides) {
    // BLAS gives increments of 0 and below a meaning.
    if (std::ranges::none_of(operation.arrays, [&](const Operand& array) {
          return array["strided_by"] == stride.name;
        }))
      continue;
    invalid.push_back(
        {stride.name, stride_of(problem, stride) - problem.padding.at(stride.name) - 1});
  }
  for (const Operand& array : operation.arrays) {
    if (!array.has("into") || array.has("of_matrix")) continue;
    invalid.push_back({array.name, -1, 0});
    invalid.push_back({array.name, problem.size(array["into"]), problem.length(array) - 1});
  }
  for (const Operand& a : operation.matrices) add_invalid_patterns(problem, a, invalid);
  return invalid;
}

}  // namespace warpcheck
