#include "cases/problem_fields.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "model/text.hpp"
#include "operands/admission.hpp"
#include "operands/matrices.hpp"
#include "operands/placement.hpp"

namespace warpcheck {
namespace {

/// No array of a case file has more elements.
constexpr int64_t most_elements = int64_t{1} << 28;

/// A pattern gives its rows, and its count of blocks.
bool is_field(const Operation& operation, const Operand& size) {
  const auto has_those_rows = [&](const Operand& a) { return a["rows"] == size.name; };
  return !size.is_implied() && std::ranges::none_of(operation.matrices, has_those_rows);
}

class ProblemReader {
 public:
  ProblemReader(JsonFields& fields, const Operation& operation)
      : fields_(fields), operation_(operation), problem_(operation) {}

  Problem read() && {
    for (const Operand& flag : operation_.flags) {
      if (!problem_.uses(flag)) continue;
      problem_.set_flag(flag.name, flag.name == "one_based"
                                       ? fields_.integer("index_base", {0, 1}, 0) == 1
                                       : fields_.flag(flag.name));
    }
    for (const Operand& a : operation_.matrices) read_pattern(a);
    for (const Operand& size : operation_.sizes) {
      if (is_field(operation_, size)) read_size(size);
    }
    refuse_flaws();
    read_options();
    for (const Operand& array : operation_.arrays) {
      if (array.has("real") || !array.has("of_matrix")) read_array(array);
    }
    refuse_flaws();
    problem_.settle();
    return std::move(problem_);
  }

 private:
  void read_pattern(const Operand& a) {
    const int64_t base = problem_.flags.contains("one_based") ? 1 : 0;
    const std::string name = a.field("row_ptr");
    BlockMatrix read{.block_cols = problem_.size(a["columns"]),
                     .row_ptr = fields_.integers(name),
                     .col_ind = fields_.integers(a.field("col_ind"))};
    if (read.row_ptr.empty() || read.row_ptr[0] != base)
      fields_.fail(name, fmt::format("must begin with {}, the index base", base));
    if (!std::ranges::is_sorted(read.row_ptr)) fields_.fail(name, "must never fall");
    for (Indices* const indices : {&read.row_ptr, &read.col_ind}) {
      for (int64_t& index : *indices) index -= base;
    }
    if (read.row_ptr.back() != read.blocks()) {
      fields_.fail(name, fmt::format("counts {}, but col_ind has {}",
                                     counted(read.row_ptr.back(), "block"), read.blocks()));
    }
    const bool known = !rows_read_.insert(a["rows"]).second || operation_[a["rows"]].is_implied();
    if (known && problem_.size(a["rows"]) != read.block_rows())
      fields_.fail(name, fmt::format("must be of {}", counted(problem_.size(a["rows"]), "row")));
    if (a["rows"] == a["columns"]) read.block_cols = read.block_rows();
    problem_.set_matrix(a, std::move(read));
  }

  /// Columns are as many as the rows, or as are used. A side of a block is as the one before it.
  void read_size(const Operand& size) {
    std::optional<int64_t> usual;
    if (size.kind == OperandKind::batch) usual = 1;
    if (size.kind == OperandKind::block_size) usual = side_;
    for (const Operand& a : operation_.matrices) {
      if (a["columns"] != size.name) continue;
      usual = std::max(usual.value_or(0), problem_.size(a["rows"]));
      for (const double column : problem_[a.field("col_ind")]) {
        if (!size.has("halo_of") && column < most_elements)
          usual = std::max(*usual, position(column) + 1);
      }
    }
    const bool of_block = size.kind == OperandKind::block_size;
    problem_.sizes[size.name] =
        fields_.integer(size.name, of_block ? Range{1, 1024} : Range{0, most_elements}, usual);
    if (of_block) side_ = problem_.size(size.name);
  }

  void read_options() {
    bool padded = false;
    for (const Operand& stride : operation_.strides) {
      const int64_t least = stride_of(problem_, stride);
      const int64_t padding = fields_.integer(stride.name, {least, most_elements}, least) - least;
      padded = (problem_.padding[stride.name] = padding) > 0 || padded;
    }
    for (const Operand& scalar : operation_.scalars) {
      double& value = problem_.scalars[scalar.name];
      if (!problem_.uses(scalar)) continue;
      if (!scalar.has("usually") && !fields_.has(scalar.name))
        fields_.fail(scalar.name, "is missing");
      value = scalar.has("real") ? fields_.real(scalar.name, value)
                                 : fields_.integer(scalar.name, {INT32_MIN, INT32_MAX}, value);
    }
    if (operation_.filler.field.empty()) return;
    problem_.leading =
        fields_.integer(operation_.filler.field, {0, padded ? 0 : int64_t{1} << 32}, 0);
    if (problem_.huge() && !operation_.matrices.empty() && !operation_.matrices[0].has_diagonal()) {
      problem_.leading_row_length =
          fields_.integer("leading_row_length", {1, std::min<int64_t>(problem_.leading, 1024)});
    }
  }

  void read_array(const Operand& array) {
    if (!problem_.uses(array)) return;
    // Whatever a report says that an output held, the subject finds NaN there.
    const bool optional = array.has("imaginary_of") || !problem_.reads(array);
    if (!optional ||
        ((array.has("imaginary_of") || array.has("scaled_by")) && fields_.has(array.name))) {
      const bool repeats = operation_[array.extents[0]].kind == OperandKind::batch;
      Vector stored =
          fields_.reals(array.name, problem_.length(array), repeats ? problem_.step(array, 0) : 0);
      problem_.set(array.name, in_stored_order(problem_, array, std::move(stored), true));
    }
    if (stored_length(array) > most_elements)
      fields_.fail(array.name, fmt::format("would have more than {} elements", most_elements));
  }

  double stored_length(const Operand& array) const {
    const auto length = static_cast<double>(problem_.length(array));
    const std::string& name = array[array.has("spaced_by") ? "spaced_by" : "strided_by"];
    if (name.empty()) return length;
    const int64_t runs =
        array.has("spaced_by") ? problem_.length(array) : problem_.size(array.extents[0]);
    const int64_t piece = operation_[name].has("counts") ? problem_.step(array, 1) : 1;
    return length +
           static_cast<double>(runs) * static_cast<double>(piece * problem_.padding.at(name));
  }

  void refuse_flaws() const {
    if (const auto flaw = flaw_of(problem_)) fields_.fail(flaw->array, flaw->cause);
  }

  JsonFields& fields_;
  const Operation& operation_;
  Problem problem_;
  std::set<std::string> rows_read_;
  int64_t side_ = 1;
};

/// By index where that is short.
Json to_json(const Vector& values) {
  constexpr std::size_t longest_by_index = 1 << 14;
  const auto stored = [](double value) { return std::bit_cast<std::uint64_t>(value) != 0; };
  const std::size_t nonzeros = std::ranges::count_if(values, stored);
  const bool sparse =
      values.size() > 4 && values.size() <= longest_by_index && 4 * nonzeros <= values.size();
  Json json = sparse ? Json::object() : Json::array();
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (!sparse) json.push_back(to_json_number(values[i]));
    if (sparse && stored(values[i])) json[std::to_string(i)] = to_json_number(values[i]);
  }
  return json;
}

void write_options(const Problem& problem, Json& json) {
  const Operation& operation = problem.operation();
  for (const Operand& stride : operation.strides) {
    if (problem.padding.at(stride.name) > 0) json[stride.name] = stride_of(problem, stride);
  }
  for (const std::string& flag : problem.flags) {
    if (flag == "one_based") json["index_base"] = 1;
    if (flag != "one_based") json[flag] = true;
  }
  if (problem.huge()) json[operation.filler.field] = problem.leading;
  if (problem.leading_row_length > 0) json["leading_row_length"] = problem.leading_row_length;
  for (const Operand& scalar : operation.scalars) {
    const double value = problem.scalars.at(scalar.name);
    if (problem.uses(scalar) && (!scalar.has("usually") || value != usual_value(scalar, {})))
      json[scalar.name] = to_json_number(value);
  }
}

}  // namespace

Problem read_problem(JsonFields& fields, const Operation& operation) {
  return ProblemReader(fields, operation).read();
}

Json to_json(const Problem& problem) {
  const Operation& operation = problem.operation();
  Json json = Json::object();
  for (const Operand& size : operation.sizes) {
    const bool no_halo =
        size.has("halo_of") && problem.size(size.name) == problem.size(size["halo_of"]);
    if (is_field(operation, size) && !no_halo) json[size.name] = problem.size(size.name);
  }
  write_options(problem, json);
  for (const Operand& a : operation.matrices) {
    const Vector& columns = problem[a.field("col_ind")];
    for (auto [field, indices] : {std::pair{"row_ptr", problem.row_ptr(a)},
                                  {"col_ind", Indices(columns.begin(), columns.end())}}) {
      for (int64_t& index : indices) index += problem.flags.contains("one_based") ? 1 : 0;
      json[a.field(field)] = indices;
    }
  }
  for (const Operand& array : operation.arrays) {
    if (problem.has(array.name) && (array.has("real") || !array.has("of_matrix")))
      json[array.name] = to_json(in_stored_order(problem, array, problem[array.name]));
  }
  return json;
}

}  // namespace warpcheck
