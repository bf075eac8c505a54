#include "operands/placement.hpp"

#include <algorithm>
#include <numeric>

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
      arguments_.integers[stride.name] = stride_of(problem_, stride);
    for (const Operand& flag : operation_.flags) {
      const char* const name = flag.name == "one_based" ? "index_base" : flag.name.c_str();
      if (flag.name != "in_place") arguments_.integers[name] = problem_.flags.contains(flag.name);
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
    const bool identity = problem_.leading_row_length == 0;
    Vector columns(identity ? 1 : problem_.leading_row_length);
    std::iota(columns.begin(), columns.end(), base_);
    const int64_t leading_blocks = problem_.leading * std::ssize(columns);
    integers[a.field("blocks")] += leading_blocks;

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
  }

  void add_array(const Operand& operand) {
    const bool in_place = problem_.flags.contains("in_place");
    const auto overwrites_it = [&](const Operand& other) {
      return other["may_overwrite"] == operand.name;
    };
    if (in_place && std::ranges::any_of(operation_.arrays, overwrites_it)) return;

    const Scalar type = operand.has("real") ? contract_.value : contract_.index;
    Array array{operand.name, type, operand.part, Role::input};
    if (in_place) array.alias = operand["may_overwrite"];
    const std::string& source = array.alias.empty() ? operand.name : array.alias;
    const bool read = problem_.has(source);
    if (operand.kind != OperandKind::input)
      array.role = read ? Role::input_and_output : Role::output;

    if (!read) {
      array.bytes = poison(type, problem_.length(operand));
    } else if (operand.has("in_blocks") && problem_.flags.contains("column_major")) {
      array.bytes = pack(type, in_stored_order(problem_, operand, problem_[source]));
    } else {
      array.bytes = pack(type, problem_[source]);
    }
    if (operand.has("strided_by")) pad(array, operand);
    if (operation_.filler.sizes.contains(operand.extents[0])) {
      const auto element = operation_.filler.elements.find(source);
      const double value = element == operation_.filler.elements.end() ? 0 : element->second;
      array.filler = {read ? pack(type, Vector{value}) : poison(type, 1),
                      problem_.leading * problem_.step(operand, 0)};
    }
    arguments_.arrays.push_back(std::move(array));
  }

  void pad(Array& array, const Operand& operand) const {
    array.used = problem_.step(operand, 0);
    array.stride = arguments_.integers.at(operand["strided_by"]);
    if (array.used == array.stride) return;
    const int64_t runs = problem_.size(operand.extents[0]);
    const Bytes tight = std::exchange(array.bytes, poison(array.type, runs * array.stride));
    const auto size = static_cast<int64_t>(size_of(array.type));
    for (int64_t run = 0; run < runs; ++run) {
      std::copy_n(tight.begin() + run * array.used * size, array.used * size,
                  array.bytes.begin() + run * array.stride * size);
    }
  }

  const Problem& problem_;
  const Operation& operation_;
  const Contract& contract_;
  int64_t base_;
  Arguments arguments_;
};

void add_invalid_patterns(const Problem& problem, const Operand& a,
                          std::vector<InvalidArgument>& invalid) {
  const int64_t base = problem.flags.contains("one_based") ? 1 : 0;
  const Indices offsets = problem.row_ptr(a);
  const int64_t rows = problem.size(a["rows"]);
  invalid.push_back({a.field("col_ind"), base - 1, 0});
  invalid.push_back({a.field("col_ind"), base + problem.size(a["columns"]), offsets.back() - 1});
  invalid.push_back({a.field("row_ptr"), base + offsets.back() + 1, rows});
  for (const int64_t row : {int64_t{1}, rows - 2}) {
    if (0 < row && row < rows)
      invalid.push_back({a.field("row_ptr"), base + offsets[row + 1] + 1, row});
  }
}

}  // namespace

Arguments arguments_of(const Problem& problem, const Contract& contract) {
  return Placement(problem, contract).arguments();
}

int64_t stride_of(const Problem& problem, const Operand& stride) {
  int64_t least = 0;
  for (const Operand& array : problem.operation().arrays) {
    if (array["strided_by"] == stride.name) least = std::max(least, problem.step(array, 0));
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
  for (const Operand& stride : operation.strides)
    invalid.push_back(
        {stride.name, stride_of(problem, stride) - problem.padding.at(stride.name) - 1});
  for (const Operand& a : operation.matrices) add_invalid_patterns(problem, a, invalid);
  return invalid;
}

}  // namespace warpcheck
